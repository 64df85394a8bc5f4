#include <tidegate/models/structural/structural.hpp>

#include <algorithm>

namespace tidegate {

Structural::Structural(Parameters& parameters, Index lookback, Index horizon)
    : weight_(parameters.add("structural.weight",
                             full({horizon, std::clamp<Index>(lookback - 1, 1, kMostSteps - 1)}, 0))) {}

Tensor Structural::operator()(const Tensor& targets) const {
  const Index count = weight_.size(1);
  // A window of one step has one change, of zero.
  const Index first_before = std::max<Index>(0, targets.size(1) - count - 1);
  const Tensor changes = slice(targets, 1, -count, count) - slice(targets, 1, first_before, count);
  return transpose(linear(transpose(changes, 1, 2), weight_), 1, 2) + slice(targets, 1, -1, 1);
}

}  // namespace tidegate
