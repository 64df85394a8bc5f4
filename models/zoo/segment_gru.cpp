// Each target on its own (SegRNN, Lin et al. 2023):
// segments -> linear, ReLU -> GRU -> final state -> one more step for each [position, channel] -> linear

#include <algorithm>

#include <tidegate/models/zoo/parts.hpp>

namespace tidegate {

Network make_segment_gru(Parameters& parameters, const ModelSettings& model, const NetworkSize& size) {
  const Index segment = model.segment, hidden = model.hidden, channels = size.targets;
  const Index positions = (size.horizon - 1) / segment + 1;
  const Linear embed(parameters, "embed", segment, hidden);
  const Gru gru(parameters, "gru", recurrent_options(model, hidden, false));
  const Tensor position = parameters.add_uniform("position", {positions, hidden - hidden / 2}, 1);
  const Tensor channel = parameters.add_uniform("channel", {channels, 1, std::max<Index>(1, hidden / 2)}, 1);
  const Linear head(parameters, "head", hidden, segment * size.outputs);

  return {{head}, [=](const NetworkInput& input) -> NetworkOutput {
            const Index batch = input.numbers.size(0);
            const Tensor series = transpose(slice(input.numbers, 2, 0, channels), 1, 2);
            const Tensor segments = in_segments(reshape(series, {batch * channels, -1, 1}), segment);
            std::vector<Tensor> states;
            for (const GruOutput& layer : gru.all_layers(embed(segments, Activation::relu))) {
              states.push_back(reshape(as_one_step(layer.last) + full({positions, 1}, 0), {-1, hidden}));
            }
            const Tensor each_window = 0.0 * reshape(slice(select(series, 1, 0), 1, 0, 1), {batch, 1, 1, 1});
            const Tensor grid = each_window + full({channels, positions, 1}, 0);
            const Tensor codes = reshape(
                slice(concatenate({grid + position, grid + channel}, -1), -1, 0, hidden), {-1, 1, hidden});
            const Tensor decoded = head(dropout(gru(codes, states).last, model.dropout));
            const Tensor steps =
                slice(reshape(decoded, {batch, channels, -1, size.outputs}), 2, 0, size.horizon);
            return {reshape(transpose(steps, 1, 2), {batch, size.horizon, -1})};
          }};
}

}  // namespace tidegate
