#pragma once

#include <tidegate/core/weights.hpp>

namespace tidegate {

/// A running mean of the weights that training passes through. It forecasts better than the last of them,
/// which jump about with each batch.
class WeightAverage {
 public:
  /// The mean remembers about the last `share` of the steps so far, which is above 0 and at most 1.
  WeightAverage(WeightsPtr trained, double share);

  /// Takes in the weights as they are after this many steps in all.
  void add(long steps);
  /// Overwrites other weights of the same parameters.
  void copy_to(Weights& weights) const;

 private:
  WeightsPtr trained_;
  double share_;
  long steps_ = 0;
  std::vector<float> mean_, latest_;
};

}  // namespace tidegate
