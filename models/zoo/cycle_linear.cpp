// Each target with the same few weights, after SparseTSF (Lin et al. 2024):
// window -> cycles -+-> each cycle's mean -> linear across cycles -------+-> sum
//                   +-> the rest, at each point of the cycle -> likewise -+

#include <tidegate/models/zoo/parts.hpp>

namespace tidegate {

Network make_cycle_linear(Parameters& parameters, const ModelSettings& model, const NetworkSize& size) {
  const Index period = model.segment, cycles = size.lookback / period,
              ahead = (size.gap + size.horizon - 1) / period + 1;
  const Linear of_means(parameters, "means", cycles, ahead * size.outputs),
      of_shapes(parameters, "shapes", cycles, ahead * size.outputs);
  // It starts as the mean cycle about the window's level.
  for (const Linear& layer : {of_means, of_shapes}) layer.start_at_zero();
  of_shapes.weight.assign(std::vector<float>(of_shapes.weight.count(), 1.0F / cycles));

  const auto forward = [=](const NetworkInput& input) -> NetworkOutput {
    const Index batch = input.targets.size(0);
    const Tensor by_point =
        reshape(transpose(in_segments(input.targets, period), 1, 2), {batch, period, size.targets, cycles});
    const Tensor means = reshape(mean(by_point, 1), {batch, 1, size.targets, cycles});
    const Tensor sums =
        reshape(of_means(means) + of_shapes(by_point - means), {batch, -1, ahead, size.outputs});
    const Tensor steps = reshape(transpose(sums, 1, 2), {batch, ahead * period, -1});
    return {slice(steps, 1, size.gap, size.horizon)};
  };
  return {.last_layers = {of_means, of_shapes}, .forward = forward, .starts_from_level = true};
}

}  // namespace tidegate
