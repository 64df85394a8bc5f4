#pragma once

#include <tidegate/bench/support/contest.hpp>
#include <tidegate/core/ops.hpp>
#include <tidegate/core/support/random.hpp>

namespace tidegate::bench {

/// The numbers that every contender runs a BiGRU layer on, batch first and in PyTorch's layout.
/// Results are the states, then the gradients of x and of `parameters`.
struct GruLayerData {
  static constexpr Index kDirections = 2;

  explicit GruLayerData(const Task& task)
      : batch(task.sizes[0]), steps(task.sizes[1]), inputs(task.sizes[2]), hidden(task.sizes[3]) {
    Random random(1);
    const auto draw = [&](const Shape& shape) {
      return parameters.emplace_back(
          parameter(shape, random.uniform_values(element_count(shape), 1 / std::sqrt(hidden))));
    };
    for (Index direction = 0; direction < kDirections; ++direction) {
      directions.push_back(
          {draw({3 * hidden, inputs}), draw({3 * hidden, hidden}), draw({3 * hidden}), draw({3 * hidden})});
    }
    x = random.uniform_values(batch * steps * inputs);
    d_states = random.uniform_values(batch * steps * kDirections * hidden);
  }

  Index batch, steps, inputs, hidden;
  std::vector<GruDirection> directions;
  /// The members of `directions`, in order.
  std::vector<Tensor> parameters;
  std::vector<float> x, d_states;
};

}  // namespace tidegate::bench
