#include <tidegate/interop/http/predictor.hpp>

#include <tidegate/core/support/error.hpp>
#include <tidegate/datasets/windows.hpp>

namespace tidegate::http {
namespace {

std::vector<Tensor> parts_of(const Window& window) {
  if (!window.future) return {window.history, window.last_observed};
  return {window.history, window.last_observed, window.future};
}

Window placeholders_for(const Model& model) {
  const Columns columns(model.schema());
  const Index steps_ahead = model.settings().gap + model.settings().horizon;
  return {placeholder({1, model.steps_read(), columns.all}),
          columns.known > 0 ? placeholder({1, steps_ahead, columns.known}) : Tensor(),
          placeholder({1, 1, columns.targets})};
}

}  // namespace

Predictor::Predictor(const Model& model, const kernels::BackendPtr& backend)
    : model_(model), inputs_(placeholders_for(model)), forecaster_(model, inputs_, backend) {}

Forecast Predictor::operator()(Table table) {
  const Tables tables = prepare_for(model_, std::move(table));
  const Dataset& data = *tables.data;
  const std::vector<int32_t> origins = forecast_origins(data, model_.settings().lookback);
  if (const std::string lack = lacking_future(model_, data); !lack.empty()) throw InputError(lack);

  const Batches batches(tables, model_, 1, origins.size());
  const std::vector<Tensor> gathered = parts_of(batches.window()), inputs = parts_of(inputs_);
  Program gather(host_, {.outputs = gathered});
  batches.start(gather, origins);
  Forecast forecast{
      .has_series = !data.schema.series.empty(), .levels = model_.calibration.levels, .notes = data.notes};
  std::vector<float> values;
  for (const int32_t origin : origins) {
    gather.run();
    for (size_t i = 0; i < inputs.size(); ++i) {
      values.resize(inputs[i].count());
      gather.read(gathered[i], values);
      forecaster_.program().write(inputs[i], values);
    }
    forecaster_.run();
    append_forecast(data, origin, forecast);
  }
  return forecast;
}

void Predictor::append_forecast(const Dataset& data, int32_t origin, Forecast& forecast) {
  const size_t targets = data.schema.target_count();
  WindowForecast window = forecaster_.blank_window();
  window.series = &data.series_of(origin);
  window.origin = origin;
  window.first_row = origin + data.gap + 1;
  window.actual = std::span(data.observed).subspan(window.first_row * targets, window.values.size());
  const auto has_negative = [&](size_t target) {
    for (int back = 0; back < model_.settings().lookback; ++back) {
      if (data.observed[(origin - back) * targets + target] < 0) return true;
    }
    return false;
  };
  forecaster_.unscale(0, has_negative, data.source, window);
  for (size_t target = 0; target < targets; ++target)
    append(forecast.traces.emplace_back(), window, data, target);
}

}  // namespace tidegate::http
