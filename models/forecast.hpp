#pragma once

#include <tidegate/models/training/batches.hpp>

namespace tidegate {

/// The steps after the end of some data.
struct Forecast {
  std::vector<std::string> times, targets;
  /// [times, targets], in the targets' own units.
  std::vector<double> values;
  /// What was filled, merged or left out of the data.
  std::vector<std::string> notes;

  /// Where the model looked, if it attends: the last time in each position of the window, and
  /// [1 or times, positions] weights whose rows add up to 1.
  std::vector<std::string> attention_times;
  std::vector<double> attention;

  /// time,target,forecast
  std::string to_csv() const;
  /// step,time,weight; the step is "all" where one set of weights serves the whole horizon.
  std::string attention_csv() const;
};

/// Forecasts from the end of a table, or of a file, which is read as the model's training data was.
Forecast predict(const Model& model, Table table,
                 const kernels::BackendPtr& backend = kernels::cpu_backend());
Forecast predict(const Model& model, const std::filesystem::path& file,
                 const kernels::BackendPtr& backend = kernels::cpu_backend());
Forecast predict(const Model& model, const Tables& tables, const kernels::BackendPtr& backend);

/// Receives [horizon, targets] values in the targets' own units.
using ForecastVisitor = std::function<void(int32_t origin, std::span<const double> values)>;

/// Forecasts from each origin in turn, holding only a batch at a time.
void forecast_windows(const Model& model, const Tables& tables, std::span<const int32_t> origins,
                      const kernels::BackendPtr& backend, const ForecastVisitor& visit);

}  // namespace tidegate
