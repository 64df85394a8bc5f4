#include <tidegate/models/anchor.hpp>

#include <algorithm>

namespace tidegate {
namespace {

Tensor spread_of(const Tensor& targets, const Schema& schema) {
  const Tensor spread = sqrt(mean_step(square(targets - mean_step(targets))));
  // Blends to the training deviation as a window's own falls below a thousandth of it.
  return spread + relu(training_deviations(schema) - 1e3 * spread);
}

}  // namespace

Tensor mean_step(const Tensor& x) { return reshape(mean(x, 1), {x.size(0), 1, x.size(2)}); }

Tensor last_changes(const Tensor& x, Index count) {
  return slice(x, 1, -count, count) - slice(x, 1, std::max<Index>(0, x.size(1) - count - 1), count);
}

Tensor training_deviations(const Schema& schema) {
  std::vector<float> deviations(schema.target_count());
  for (size_t i = 0; i < deviations.size(); ++i)
    deviations[i] = schema.columns[i].deviation / schema.columns[i].scale;
  return constant({std::ssize(deviations)}, deviations);
}

Anchor::Anchor(const Settings& settings, const Schema& schema, const Tensor& targets) : relative_(targets) {
  const std::string& kind = settings.model.anchor;
  if (kind == "none") return;
  const Index steps = kind == "mean" ? targets.size(1)
                      : kind == "recent_mean"
                          ? std::min(settings.lookback, std::max(settings.season, settings.horizon))
                          : 1;
  level_ = slice(relative_, 1, -steps, steps);
  if (steps > 1) level_ = mean_step(level_);
  if (kind == "mean" || kind == "last_and_spread") spread_ = spread_of(relative_, schema);
  relative_ = spread_ ? (relative_ - level_) / spread_ : relative_ - level_;
}

Tensor Anchor::standing() const {
  const Tensor height = tanh(0.5 * (level_ ? level_ : slice(relative_, 1, -1, 1)));
  return transpose(concatenate({height, spread_ ? log(spread_) : 0 * height}, 1), 1, 2);
}

Tensor Anchor::forecast(const Tensor& change, const Tensor& base) const {
  const Tensor start = base ? base : level_;
  return start ? width(change) + start : change;
}

}  // namespace tidegate
