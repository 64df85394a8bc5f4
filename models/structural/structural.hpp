#pragma once

#include <tidegate/core/ops.hpp>
#include <tidegate/layers/parameters.hpp>

namespace tidegate {

/// The forecast of a series that is the sum of a level, a trend, a season and noise, each of which may
/// wander. That is a linear map of the window's changes, and one map serves all targets and series. It has
/// few unknowns, and so learns from a few dozen rows. Its weights are solved for: see fit_structural.
class Structural {
 public:
  /// Older steps hardly count, and the time to fit grows with the cube of these.
  static constexpr Index kMostSteps = 336;

  Structural(Parameters& parameters, Index lookback, Index horizon);

  /// [batch, horizon, targets] from targets[batch, lookback, targets].
  Tensor operator()(const Tensor& targets) const;

  /// [horizon, changes]: the share of each of the last changes, oldest first, in the change up to each step.
  const Tensor& weight() const { return weight_; }

 private:
  Tensor weight_;
};

}  // namespace tidegate
