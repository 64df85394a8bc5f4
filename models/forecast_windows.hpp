#pragma once

#include <tidegate/models/trace.hpp>
#include <tidegate/models/training/batches.hpp>

namespace tidegate {

/// The forecast from one origin. Each array is [horizon, targets], in the targets' own units.
struct WindowForecast {
  const Series* series = nullptr;
  int32_t origin = 0;
  /// The row of the first step.
  int32_t first_row = 0;
  std::vector<double> values;
  /// NaN where nothing was observed.
  std::span<const double> actual;
  /// What calibration multiplies to get an interval's two halves.
  std::vector<double> unit_below, unit_above;
  std::vector<Band> bands;
};

using ForecastVisitor = std::function<void(const WindowForecast&)>;

/// Forecasts from each origin in turn, holding only a batch at a time.
void forecast_windows(const Model& model, const Tables& tables, std::span<const int32_t> origins,
                      const kernels::BackendPtr& backend, const ForecastVisitor& visit);

/// Adds one target of a window to the end of a trace, without the digits that are only float32's rounding.
void append(Trace& trace, const WindowForecast& window, const Dataset& data, int target);

/// Which of `parts` equal parts of the season a row lies in.
inline int season_part(const Series& series, int row, int season, size_t parts) {
  if (parts <= 1) return 0;
  return static_cast<int>(series.timeline.season_position(row - series.rows.begin, season) * parts / season);
}

}  // namespace tidegate
