#include <tidegate/layers/gru.hpp>

#include <fmt/format.h>

#include <tidegate/core/operation.hpp>

namespace tidegate {

Gru::Gru(Parameters& parameters, const std::string& name, const GruOptions& options) : options_(options) {
  expect(options.layers > 0 && options.hidden > 0, "Gru", "at least one layer and one unit", {});
  const Index gates = 3 * options.hidden;
  for (Index layer = 0; layer < options.layers; ++layer) {
    std::vector<GruDirection>& directions = layers_.emplace_back();
    for (Index direction = 0; direction < (options.bidirectional ? 2 : 1); ++direction) {
      const auto add = [&](const char* kind, const Shape& shape) {
        return parameters.add_uniform(
            fmt::format("{}.{}_l{}{}", name, kind, layer, direction == 1 ? "_reverse" : ""), shape,
            1 / std::sqrt(options.hidden));
      };
      directions.push_back({add("weight_ih", {gates, layer == 0 ? options.inputs : width()}),
                            add("weight_hh", {gates, options.hidden}), add("bias_ih", {gates}),
                            add("bias_hh", {gates})});
    }
  }
}

GruOutput Gru::operator()(const Tensor& x, const std::vector<Tensor>& initial) const {
  return all_layers(x, initial).back();
}

std::vector<GruOutput> Gru::all_layers(const Tensor& x, const std::vector<Tensor>& initial) const {
  expect(initial.empty() || initial.size() == layers_.size(), "Gru", "an initial state for each layer",
         initial);
  std::vector<GruOutput> outputs;
  for (size_t layer = 0; layer < layers_.size(); ++layer) {
    const Tensor input = layer == 0 ? x : dropout(outputs.back().states, options_.dropout);
    outputs.push_back(
        gru(input, layers_[layer], initial.empty() ? Tensor() : initial[layer], options_.recurrent_dropout));
  }
  return outputs;
}

}  // namespace tidegate
