// window -> LSTM -> final state -> head
// A yardstick, composed from the public operations. Its weights are named as torch.nn.LSTM's.

#include <tidegate/models/zoo/parts.hpp>

namespace tidegate {
namespace {

struct LstmLayer {
  Tensor input_weight, hidden_weight, input_bias, hidden_bias;

  std::vector<Tensor> operator()(const std::vector<Tensor>& steps) const {
    const Index hidden = hidden_weight.size(1);
    const Tensor bias = input_bias + hidden_bias;
    std::vector<Tensor> states;
    Tensor cell;
    for (const Tensor& x : steps) {
      Tensor sums = linear(x, input_weight, bias);
      if (cell) sums = sums + linear(states.back(), hidden_weight);
      const auto gate = [&](Index number) { return slice(sums, 1, number * hidden, hidden); };
      const Tensor written = sigmoid(gate(0)) * tanh(gate(2));
      cell = cell ? sigmoid(gate(1)) * cell + written : written;
      states.push_back(sigmoid(gate(3)) * tanh(cell));
    }
    return states;
  }
};

}  // namespace

Network make_lstm(Parameters& parameters, const ModelSettings& model, const NetworkSize& size) {
  const WindowReader read(parameters, model, size);
  const Index hidden = model.hidden;
  std::vector<LstmLayer> layers;
  for (int layer = 0; layer < model.layers; ++layer) {
    const auto add = [&](const std::string& kind, const Shape& shape) {
      return parameters.add_uniform("lstm." + kind + "_l" + std::to_string(layer), shape,
                                    1 / std::sqrt(hidden));
    };
    layers.push_back({add("weight_ih", {4 * hidden, layer == 0 ? read.width() : hidden}),
                      add("weight_hh", {4 * hidden, hidden}), add("bias_ih", {4 * hidden}),
                      add("bias_hh", {4 * hidden})});
  }
  const Head head(parameters, model, size, hidden);

  return {head.last_layers(), [=](const NetworkInput& input) -> NetworkOutput {
            const Tensor x = read(input);
            std::vector<Tensor> steps(x.size(1));
            for (Index step = 0; step < x.size(1); ++step) steps[step] = select(x, 1, step);
            for (size_t layer = 0; layer < layers.size(); ++layer) {
              for (Tensor& step : steps) step = dropout(step, layer > 0 ? model.dropout : 0);
              steps = layers[layer](steps);
            }
            return {head(steps.back(), input, model.dropout)};
          }};
}

}  // namespace tidegate
