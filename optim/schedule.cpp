#include <tidegate/optim/schedule.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tidegate {

bool EarlyStopping::observe(double loss) {
  const bool improved = loss < best_;
  if (improved) best_ = loss;
  stale_epochs_ = improved ? 0 : stale_epochs_ + 1;
  return improved;
}

double LearningRateSchedule::rate() const {
  const int warmup = options_.warmup_epochs;
  if (epoch_ < warmup) return full_rate_ * (epoch_ + 1) / (warmup + 1);
  const double floor = std::min(options_.floor, full_rate_);
  const double done = options_.cosine ? double(epoch_ - warmup) / std::max(1, epochs_ - warmup) : 0;
  const double planned = floor + (full_rate_ - floor) * (1 + std::cos(std::numbers::pi * done)) / 2;
  return std::max(floor, planned * plateau_scale_);
}

void LearningRateSchedule::end_epoch(double validation_loss) {
  constexpr double kSmallestGain = 1e-4;
  ++epoch_;
  if (validation_loss + kSmallestGain * std::abs(validation_loss) < best_) {
    best_ = validation_loss;
    stale_epochs_ = 0;
  } else if (options_.plateau_patience > 0 && ++stale_epochs_ > options_.plateau_patience) {
    plateau_scale_ *= options_.plateau_factor;
    stale_epochs_ = 0;
  }
}

}  // namespace tidegate
