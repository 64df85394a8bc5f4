#pragma once

#include <tidegate/layers/parameters.hpp>
#include <tidegate/models/window.hpp>

namespace tidegate {

/// For each target, a linear map from the window to the changes from its last value. It is the strongest
/// baseline, and what a network starts from. Its weights are solved for, not trained: see fit_ridge.
class Ridge {
 public:
  /// How many of the newest steps of the other inputs are features.
  static constexpr Index kRecentSteps = 3;

  /// Where each group of features ends. Any run from a lag to one of these ends is a smaller model.
  struct Layout {
    Index lags;      ///< the target's earlier steps less its last, oldest first; then a constant
    Index calendar;  ///< the target's last value, and the origin's place in the day, the week and the year
    Index all;       ///< the other inputs
  };

  Ridge(Parameters& parameters, const Schema& schema, Index lookback, Index horizon);

  /// [batch, horizon, targets] from history[batch, lookback, columns].
  Tensor operator()(const Tensor& history) const;

  /// [batch, layout().all]
  Tensor features(const Tensor& history, Index target) const;
  Layout layout() const { return layout_; }
  /// [horizon, layout().all]
  const Tensor& weight(Index target) const { return weights_[target]; }

 private:
  Columns columns_;
  Layout layout_;
  std::vector<Tensor> weights_, one_hot_tables_;
  Tensor bump_weight_, bump_bias_;
};

/// [batch, 1]: the value that a target's lags and forecast are relative to.
Tensor last_value(const Tensor& history, Index target);

}  // namespace tidegate
