#pragma once

#include <tidegate/models/forecast.hpp>
#include <tidegate/models/forecaster.hpp>

namespace tidegate::http {

/// Gives what `predict` does, but for the attention weights, with the model recorded and its weights packed
/// only once. It refers to the model, and serves one thread at a time.
class Predictor {
 public:
  Predictor(const Model& model, const kernels::BackendPtr& backend);

  Forecast operator()(Table table);

 private:
  const Model& model_;
  Window inputs_;
  Forecaster forecaster_;
  /// Windows are gathered where the table is, on one thread of the CPU.
  WeightsPtr host_ = place({}, kernels::cpu_backend({}, 1));
};

}  // namespace tidegate::http
