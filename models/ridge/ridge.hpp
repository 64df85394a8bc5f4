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

  /// [batch, horizon, targets] from history[batch, lookback, columns] and the horizon's known columns.
  /// `targets` are those columns of the history, on the scale that the forecast is on.
  Tensor operator()(const Tensor& targets, const Tensor& history, const Tensor& future) const;

  /// [batch, layout().all]
  Tensor features(const Tensor& targets, const Tensor& history, const Tensor& future, Index target) const;
  Layout layout() const { return layout_; }
  /// [horizon, layout().all]
  const Tensor& weight(Index target) const { return weights_[target]; }

 private:
  Columns columns_;
  Layout layout_;
  /// The known columns that are not waves, and how many steps of the horizon are averaged into one feature.
  std::vector<Index> ahead_;
  Index ahead_stride_;
  std::vector<Tensor> weights_, one_hot_tables_;
  Tensor bump_weight_, bump_bias_;
};

/// [batch, 1]: the value that a target's lags and forecast are relative to.
Tensor last_value(const Tensor& targets, Index target);

}  // namespace tidegate
