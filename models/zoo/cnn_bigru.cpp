// window -> (convolution -> ReLU -> dropout) x n -> BiGRU -> readout -> head

#include <tidegate/layers/convolution.hpp>
#include <tidegate/models/zoo/parts.hpp>

namespace tidegate {

Network make_cnn_bigru(Parameters& parameters, const ModelSettings& model, const NetworkSize& size) {
  const WindowReader read(parameters, model, size);
  std::vector<Conv1d> convolutions;
  convolutions.reserve(model.conv_layers);
  for (int i = 0; i < model.conv_layers; ++i) {
    convolutions.emplace_back(
        parameters, "conv." + std::to_string(i),
        Conv1dOptions{i == 0 ? read.width() : model.width, model.width, model.kernel, 1, model.kernel / 2});
  }
  const GruForecaster forecast(parameters, model, size, model.width, true);

  return {forecast.last_layers(), [=](const NetworkInput& input) {
            Tensor x = read(input);
            const Index steps = x.size(1);
            // An even kernel gives one step more than it was given.
            for (const Conv1d& convolve : convolutions)
              x = dropout(slice(convolve(x, Activation::relu), 1, 0, steps), model.dropout);
            return forecast(x, input);
          }};
}

}  // namespace tidegate
