#include <tidegate/models/structural/structural.hpp>

#include <algorithm>

#include <tidegate/models/anchor.hpp>

namespace tidegate {

Structural::Structural(Parameters& parameters, Index lookback, Index horizon)
    : weight_(parameters.add("structural.weight",
                             full({horizon, std::clamp<Index>(lookback - 1, 1, kMostSteps - 1)}, 0))) {}

Tensor Structural::operator()(const Tensor& targets) const {
  const Tensor changes = last_changes(targets, weight_.size(1));
  return transpose(linear(transpose(changes, 1, 2), weight_), 1, 2) + slice(targets, 1, -1, 1);
}

}  // namespace tidegate
