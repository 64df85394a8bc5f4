#include <tidegate/models/storage/run_folder.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>
#include <tidegate/core/support/files.hpp>

namespace tidegate {
namespace {

namespace fs = std::filesystem;

struct RunFile {
  const char* name;
  std::string (*contents)(const FitResult&);
};

constexpr RunFile kRunFiles[] = {
    {"config.yaml", [](const FitResult& result) { return to_yaml(result.model.settings()); }},
    {"metrics.json", metrics_json},
    {"forecast.csv", [](const FitResult& result) { return result.forecast.to_csv(); }},
    {kReportFile, [](const FitResult& result) { return render_html(result.report); }},
    {kModelFile, [](const FitResult& result) { return result.model.serialize(); }},
};

bool holds_run(const fs::path& folder) {
  return std::ranges::any_of(kRunFiles, [&](const RunFile& file) { return fs::exists(folder / file.name); });
}

}  // namespace

fs::path model_file_of(const fs::path& path) { return fs::is_directory(path) ? path / kModelFile : path; }

bool belongs_to_run(const fs::path& file) {
  return fs::exists(file) && fs::exists(file.parent_path() / kModelFile) &&
         std::ranges::any_of(kRunFiles, [&](const RunFile& own) { return file.filename() == own.name; });
}

void check_run_folder(const fs::path& folder, bool force) {
  fs::path existing = fs::absolute(folder);
  for (std::error_code ignored; !fs::exists(existing, ignored);) existing = existing.parent_path();
  if (!fs::is_directory(existing) || access(existing.c_str(), W_OK | X_OK) != 0) {
    throw InputError(
        fmt::format("Cannot write a run to {}: {} is not a folder that can be written. Choose another --out.",
                    folder.string(), existing.string()));
  }
  if (!force && holds_run(folder)) {
    throw InputError(
        fmt::format("{} already holds a run's files. Choose another --out, or replace them with --force.",
                    folder.string()));
  }
}

std::vector<FileContents> run_files(const fs::path& folder, const FitResult& result) {
  std::vector<FileContents> files;
  for (const auto& [name, contents] : kRunFiles) files.push_back({folder / name, contents(result)});
  return files;
}

void write_run(const fs::path& folder, const FitResult& result) {
  const std::vector<FileContents> files = run_files(folder, result);
  fs::create_directories(folder);
  write_files(files);
}

}  // namespace tidegate
