#pragma once

#include <tidegate/core/support/random.hpp>
#include <tidegate/models/detail/doubles.hpp>

namespace tidegate::structural {

using regression::Matrix;

/// Noise, a passing disturbance, a wandering level, a steady drift, a wandering slope, a fixed season, and a
/// season that changes.
inline constexpr Index kParts = 7;

/// [kParts, lags]: for each part at a variance of 1, the covariance of two changes that lie so far apart.
Matrix part_covariances(Index lags, Index season);

/// A Gaussian process of a series' changes from step to step. Only the ratios of its variances matter.
class Process {
 public:
  /// Draws the variances from their prior.
  explicit Process(Random& random);

  /// U, where UᵀU is the covariance of `count` consecutive changes.
  Matrix factor(const Matrix& parts, Index count) const;
  /// [count, steps]: the weights of `count` changes in the expected change up to each step after the gap.
  Matrix forecast_weights(const Matrix& parts, Index count, Index gap, Index steps) const;

 private:
  Eigen::RowVectorXd covariances(const Matrix& parts, Index lags) const;

  Eigen::Matrix<double, 1, kParts> variances_;
};

}  // namespace tidegate::structural
