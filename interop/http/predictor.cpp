#include <tidegate/interop/http/predictor.hpp>

#include <tidegate/core/support/error.hpp>
#include <tidegate/datasets/windows.hpp>

namespace tidegate::http {
namespace {

std::vector<Tensor> parts_of(const Window& window) {
  if (!window.future) return {window.history, window.last_observed};
  return {window.history, window.last_observed, window.future};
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
  DatasetUnscaler unscaler(forecaster_, data);
  std::vector<float> values;
  for (const int32_t origin : origins) {
    gather.run();
    for (size_t i = 0; i < inputs.size(); ++i) {
      values.resize(inputs[i].count());
      gather.read(gathered[i], values);
      forecaster_.program().write(inputs[i], values);
    }
    forecaster_.run();
    append_all(forecast, unscaler.window(0, origin), data);
  }
  return forecast;
}

}  // namespace tidegate::http
