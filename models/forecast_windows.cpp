#include <tidegate/models/forecast_windows.hpp>

#include <algorithm>

#include <tidegate/models/forecaster.hpp>

namespace tidegate {

void forecast_windows(const Model& model, const Tables& tables, std::span<const int32_t> origins,
                      const kernels::BackendPtr& backend, const ForecastVisitor& visit) {
  if (origins.empty()) return;
  const Batches batches(tables, model, inference_batch(*backend), origins.size());
  Forecaster forecaster(model, batches.window(), backend);
  DatasetUnscaler unscaler(forecaster, *tables.data);
  batches.start(forecaster.program(), origins);
  for (size_t i = 0; i < origins.size(); ++i) {
    const size_t batch_row = i % batches.batch_size();
    if (batch_row == 0) forecaster.run();
    visit(unscaler.window(batch_row, origins[i]));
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
