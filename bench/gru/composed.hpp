#pragma once

#include <tidegate/core/ops.hpp>

namespace tidegate::bench {

/// All states of a GRU layer that starts from zero, written with single operations. `masks` is empty, or has
/// for each direction the [batch, hidden] factors of the state that enters the recurrent products.
inline Tensor composed_gru(const Tensor& x, const std::vector<GruDirection>& directions,
                           const std::vector<Tensor>& masks = {}) {
  const Index steps = x.size(1), hidden = directions[0].hidden_weight.size(1);
  const auto gate = [&](const Tensor& sums, Index which) { return slice(sums, 1, which * hidden, hidden); };
  std::vector<Tensor> inputs(steps), outputs;
  for (Index time = 0; time < steps; ++time) inputs[time] = select(x, 1, time);

  for (size_t direction = 0; direction < directions.size(); ++direction) {
    const GruDirection& weights = directions[direction];
    // Made from x, the zero state has the batch's rows, so threads can still share them out.
    Tensor state = linear(inputs[0], full({hidden, x.size(2)}, 0));
    std::vector<Tensor> states(steps);
    for (Index step = 0; step < steps; ++step) {
      const Index time = direction == 0 ? step : steps - 1 - step;
      const Tensor from_input = linear(inputs[time], weights.input_weight, weights.input_bias);
      const Tensor from_state = linear(masks.empty() ? state : state * masks[direction],
                                       weights.hidden_weight, weights.hidden_bias);
      const Tensor reset = sigmoid(gate(from_input, 0) + gate(from_state, 0));
      const Tensor update = sigmoid(gate(from_input, 1) + gate(from_state, 1));
      const Tensor candidate = tanh(gate(from_input, 2) + reset * gate(from_state, 2));
      state = candidate + update * (state - candidate);
      states[time] = reshape(state, {-1, 1, hidden});
    }
    outputs.push_back(concatenate(states, 1));
  }
  return concatenate(outputs, 2);
}

}  // namespace tidegate::bench
