#pragma once

#include <tidegate/core/support/files.hpp>
#include <tidegate/models/fit.hpp>

namespace tidegate {

inline constexpr const char* kModelFile = "model.safetensors";
inline constexpr const char* kReportFile = "report.html";

/// The model file in a run folder, or the path itself if that is no folder.
std::filesystem::path model_file_of(const std::filesystem::path& path);

/// Every file that a run may have, a search's included.
std::vector<std::filesystem::path> run_paths(const std::filesystem::path& folder);
bool holds_run(const std::filesystem::path& folder);

/// Throws InputError if the file is one of a finished run's, which writing it would leave as a mix of two.
void check_outside_runs(const std::filesystem::path& file);

/// Throws InputError if a run could not be written there, or would replace files and `force` is not given.
/// It changes nothing, so call it before the work starts.
void check_run_folder(const std::filesystem::path& folder, bool force);

/// The model, config.yaml, metrics.json, forecast.csv and the report.
std::vector<FileContents> run_files(const std::filesystem::path& folder, const FitResult& result);

/// Replaces all of an earlier run in one step, and leaves other files alone. Throws std::system_error.
void write_run(const std::filesystem::path& folder, const std::vector<FileContents>& files);
void write_run(const std::filesystem::path& folder, const FitResult& result);

std::string metrics_json(const FitResult& result);

}  // namespace tidegate
