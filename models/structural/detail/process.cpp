#include <tidegate/models/structural/detail/process.hpp>

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace tidegate::structural {
namespace {

/// What is left of a disturbance and of a slope after one step, and of a season's shape after one season.
constexpr double kDisturbanceKept = 0.7, kSlopeKept = 0.9, kShapeKept = 0.98;

/// The mean and deviation of each part's log variance. They were chosen on monthly, quarterly and yearly
/// series of the M1, M3 and tourism competitions, whose errors change little with them.
constexpr std::array<std::pair<double, double>, kParts> kPriors{
    {{0, 1.5}, {-2, 2}, {-1.5, 2}, {-4, 2}, {-5, 2.5}, {-0.5, 2.5}, {0.7, 2}}};

/// The correlation of a periodic curve whose overtones fade.
double smooth_cycle(Index lag, Index season) {
  constexpr Index kMostOvertones = 24;
  double sum = 0, total = 0;
  for (Index overtone = 1; overtone <= std::min(season / 2, kMostOvertones); ++overtone) {
    const double variance = 1.0 / (overtone * overtone);
    sum += variance * std::cos(2 * std::numbers::pi * overtone * lag / season);
    total += variance;
  }
  return total > 0 ? sum / total : 0;
}

/// Of a stationary part's changes, from the covariance of its values.
template <class Covariance>
double of_changes(Index lag, Covariance of_values) {
  return 2 * of_values(lag) - of_values(lag + 1) - of_values(std::abs(lag - 1));
}

}  // namespace

Matrix part_covariances(Index lags, Index season) {
  Matrix parts(kParts, lags);
  for (Index lag = 0; lag < lags; ++lag) {
    parts.col(lag) << of_changes(lag, [](Index apart) { return apart == 0 ? 1.0 : 0; }),
        of_changes(lag, [](Index apart) { return std::pow(kDisturbanceKept, apart); }),  //
        lag == 0 ? 1.0 : 0, 1.0, std::pow(kSlopeKept, lag),
        of_changes(lag, [&](Index apart) { return apart % season == 0 ? 1.0 : 0; }),
        of_changes(lag, [&](Index apart) {
          return smooth_cycle(apart, season) * std::pow(kShapeKept, 1.0 * apart / season);
        });
  }
  return parts;
}

Process::Process(Random& random) {
  for (Index part = 0; part < kParts; ++part)
    variances_[part] = std::exp(kPriors[part].first + kPriors[part].second * random.normal());
}

Eigen::RowVectorXd Process::covariances(const Matrix& parts, Index lags) const {
  return variances_.lazyProduct(parts.leftCols(lags));
}

Matrix Process::factor(const Matrix& parts, Index count) const {
  const Eigen::RowVectorXd by_lag = covariances(parts, count);
  Matrix upper = Matrix::Zero(count, count);
  for (Index row = 0; row < count; ++row) upper.row(row).tail(count - row) = by_lag.head(count - row);
  regression::factorize(upper);
  return upper;
}

Matrix Process::forecast_weights(const Matrix& parts, Index count, Index gap, Index steps) const {
  Eigen::RowVectorXd up_to_lag = covariances(parts, count + gap + steps);
  std::partial_sum(up_to_lag.begin(), up_to_lag.end(), up_to_lag.begin());
  Matrix weights(count, steps);
  for (Index change = 0; change < count; ++change) {
    const Index age = count - 1 - change;
    weights.row(change) = up_to_lag.segment(age + gap + 1, steps).array() - up_to_lag[age];
  }
  const Matrix upper = factor(parts, count);
  regression::substitute_forward(upper, weights);
  regression::substitute_back(upper, weights);
  return weights;
}

}  // namespace tidegate::structural
