#include <tidegate/models/storage/run_folder.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/detail/writing.hpp>
#include <tidegate/core/support/error.hpp>
#include <tidegate/core/support/files.hpp>

namespace tidegate {
namespace {

namespace fs = std::filesystem;

constexpr const char *kConfigFile = "config.yaml", *kMetricsFile = "metrics.json",
                     *kForecastFile = "forecast.csv";

/// A blend's lookback is the longest of its members', and so a result of the fit rather than a setting.
std::string config_of(const Model& model) {
  Settings settings = model.settings();
  if (!model.members().empty()) settings.lookback = kAuto;
  return to_yaml(settings);
}

}  // namespace

fs::path model_file_of(const fs::path& path) { return fs::is_directory(path) ? path / kModelFile : path; }

std::vector<fs::path> run_paths(const fs::path& folder) {
  return {folder / kModelFile,  folder / kConfigFile,    folder / kMetricsFile, folder / kForecastFile,
          folder / kReportFile, folder / "trials.jsonl", folder / "search.json"};
}

bool holds_run(const fs::path& folder) {
  return std::ranges::any_of(run_paths(folder), [](const fs::path& file) { return fs::exists(file); });
}

void check_outside_runs(const fs::path& file) {
  std::error_code absent;
  const fs::path real = fs::canonical(file, absent);
  for (const fs::path& path : {file, real}) {
    const fs::path folder = path.parent_path();
    if (absent || !fs::exists(folder / kModelFile) || !fs::exists(folder / kMetricsFile)) continue;
    if (std::ranges::contains(run_paths({}), path.filename()))
      throw InputError(fmt::format("{} is part of a finished run. Choose another file.", file.string()));
  }
}

void check_run_folder(const fs::path& folder, bool force) {
  fs::path existing = folder.empty() ? fs::current_path() : fs::absolute(folder);
  for (std::error_code ignored; fs::symlink_status(existing, ignored).type() == fs::file_type::not_found;)
    existing = existing.parent_path();
  if (const std::error_code error = try_writing_in(existing)) {
    throw InputError(fmt::format(
        "Cannot write a run to {}: {} is not a folder that can be written ({}). Choose another --out.",
        folder.string(), existing.string(), error.message()));
  }
  for (const fs::path& file : run_paths(folder)) {
    if (fs::exists(file) && !fs::is_regular_file(file))
      throw InputError(
          fmt::format("{} is not a plain file. Move it, or choose another --out.", file.string()));
  }
  if (!force && holds_run(folder)) {
    throw InputError(
        fmt::format("{} already holds a run's files. Choose another --out, or replace them with --force.",
                    folder.string()));
  }
}

std::vector<FileContents> run_files(const fs::path& folder, const FitResult& result) {
  return {{folder / kConfigFile, config_of(result.model)},
          {folder / kMetricsFile, metrics_json(result)},
          {folder / kForecastFile, result.forecast.to_csv()},
          {folder / kReportFile, render_html(result.report)},
          {folder / kModelFile, result.model.serialize()}};
}

void write_run(const fs::path& folder, const std::vector<FileContents>& files) {
  std::vector<fs::path> obsolete = run_paths(folder);
  for (const FileContents& file : files) std::erase(obsolete, file.path);
  detail::writing(folder, [&] { fs::create_directories(folder); });
  write_files(files, obsolete);
}

void write_run(const fs::path& folder, const FitResult& result) {
  write_run(folder, run_files(folder, result));
}

}  // namespace tidegate
