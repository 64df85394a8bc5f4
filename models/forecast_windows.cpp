#include <tidegate/models/forecast_windows.hpp>

#include <algorithm>

#include <tidegate/models/forecaster.hpp>

namespace tidegate {
namespace {

/// The rows in which each target was observed below zero.
class NegativeRows {
 public:
  explicit NegativeRows(const Dataset& data) : of_target_(data.schema.target_count()) {
    for (size_t cell = 0; cell < data.observed.size(); ++cell) {
      if (data.observed[cell] < 0) of_target_[cell % of_target_.size()].push_back(cell / of_target_.size());
    }
  }

  bool any_in(RowRange rows, size_t target) const {
    const auto next = std::ranges::lower_bound(of_target_[target], rows.begin);
    return next != of_target_[target].end() && *next < rows.end;
  }

 private:
  std::vector<std::vector<int32_t>> of_target_;
};

}  // namespace

void forecast_windows(const Model& model, const Tables& tables, std::span<const int32_t> origins,
                      const kernels::BackendPtr& backend, const ForecastVisitor& visit) {
  if (origins.empty()) return;
  const Dataset& data = *tables.data;
  const Batches batches(tables, model, inference_batch(*backend), origins.size());
  Forecaster forecaster(model, batches.window(), backend);
  WindowForecast window = forecaster.blank_window();
  const NegativeRows negative_rows(data);
  const auto has_negative = [&](size_t target) {
    return negative_rows.any_in({window.origin + 1 - model.settings().lookback, window.origin + 1}, target);
  };
  batches.start(forecaster.program(), origins);
  for (size_t i = 0; i < origins.size(); ++i) {
    const size_t batch_row = i % batches.batch_size();
    if (batch_row == 0) forecaster.run();
    window.series = &data.series_of(origins[i]);
    window.origin = origins[i];
    window.first_row = window.origin + data.gap + 1;
    window.actual = std::span(data.observed)
                        .subspan(size_t(window.first_row) * data.schema.target_count(), window.values.size());
    forecaster.unscale(batch_row, has_negative, data.source, window);
    visit(window);
  }
}

void append(Trace& trace, const WindowForecast& window, const Dataset& data, int target) {
  const InputColumn& column = data.schema.columns[target];
  const Rounding tidy(window.series->targets[target], column.limits);
  trace.series = window.series->name;
  trace.target = column.name;
  trace.bands.resize(window.bands.size());
  for (int step = 0; step < data.horizon; ++step) {
    const int cell = step * data.schema.target_count() + target;
    trace.times.push_back(window.series->time_text(window.first_row + step));
    trace.actual.push_back(window.actual[cell]);
    trace.forecast.push_back(tidy(window.values[cell]));
    for (size_t i = 0; i < window.bands.size(); ++i) {
      trace.bands[i].level = window.bands[i].level;
      trace.bands[i].low.push_back(tidy(window.bands[i].low[cell]));
      trace.bands[i].high.push_back(tidy(window.bands[i].high[cell]));
    }
  }
}

}  // namespace tidegate
