#pragma once

#include <tidegate/models/forecast_windows.hpp>

namespace tidegate {

/// The steps after the end of some data.
struct Forecast {
  /// Where a model that attends looked.
  struct Attention {
    std::string series;
    /// The last time in each position of the window.
    std::vector<std::string> times;
    /// [1 or horizon, times]; each row adds up to 1.
    std::vector<double> weights;

    bool operator==(const Attention&) const = default;
  };

  /// Whether the data is a long table, and the levels of the bands.
  bool has_series = false;
  std::vector<double> levels;
  /// Each target of each series.
  std::vector<Trace> traces;
  std::vector<Attention> attention;
  /// What was filled, merged or left out of the data.
  std::vector<std::string> notes;

  /// [series,]time,target,forecast,lo80,hi80,...
  std::string to_csv() const;
  /// [series,]step,time,weight; the step is "all" where one set of weights serves the whole horizon.
  std::string attention_csv() const;
};

/// Forecasts from the end of a table, or of a file, which is read as the model's training data was.
/// Throws InputError if columns are missing, or rows that known-future columns need.
Forecast predict(const Model& model, Table table,
                 const kernels::BackendPtr& backend = kernels::cpu_backend());
Forecast predict(const Model& model, const std::filesystem::path& file,
                 const kernels::BackendPtr& backend = kernels::cpu_backend());
Forecast predict(const Model& model, const Tables& tables, const kernels::BackendPtr& backend);

/// Which known-future rows the model needs for a forecast and the data lacks; empty if none.
std::string lacking_future(const Model& model, const Dataset& data);

/// A table, scaled and filled as the model's training data was.
Tables prepare_for(const Model& model, Table table);
/// Adds a trace for each target.
void append_all(Forecast& forecast, const WindowForecast& window, const Dataset& data);

// The parts that every CSV file of forecasts has.

/// "series," or the name and a comma in a long table, and nothing otherwise.
std::string series_cell(bool has_series, const std::string& name = "series");
/// "forecast,lo80,hi80,..." and a line's end, and the same cells of one time.
std::string forecast_header(const std::vector<double>& levels);
std::string forecast_cells(const Trace& trace, size_t time);

}  // namespace tidegate
