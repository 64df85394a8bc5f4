// window -> GRU, in one direction or two -> readout -> head

#include <tidegate/models/zoo/parts.hpp>

namespace tidegate {

Network make_gru(Parameters& parameters, const ModelSettings& model, const NetworkSize& size) {
  const WindowReader read(parameters, model, size);
  const GruForecaster forecast(parameters, model, size, read.width(), model.name == "bigru");

  return {forecast.last_layers(), [=](const NetworkInput& input) { return forecast(read(input), input); }};
}

}  // namespace tidegate
