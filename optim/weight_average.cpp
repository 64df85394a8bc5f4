#include <tidegate/optim/weight_average.hpp>

#include <utility>

#include <tidegate/core/detail/transfer.hpp>

namespace tidegate {

WeightAverage::WeightAverage(WeightsPtr trained, double share)
    : trained_(std::move(trained)), share_(share), mean_(trained_->size()), latest_(mean_) {
  download_reals<float>(trained_->backend(), mean_, trained_->data());
}

void WeightAverage::add(long steps) {
  const auto new_steps = static_cast<double>(steps - std::exchange(steps_, steps));
  if (new_steps == 0) return;
  const auto rate = static_cast<float>(std::min(1.0, new_steps / (share_ * static_cast<double>(steps))));
  download_reals<float>(trained_->backend(), latest_, trained_->data());
  for (size_t i = 0; i < mean_.size(); ++i) mean_[i] += rate * (latest_[i] - mean_[i]);
}

void WeightAverage::copy_to(Weights& weights) const {
  upload_reals(weights.backend(), weights.data(), mean_);
  weights.mark_changed();
}

}  // namespace tidegate
