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

  /// Where each group of a target's features ends.
  struct Layout {
    Index lags;      ///< the target's earlier steps less its last, oldest first; then a constant
    Index calendar;  ///< the target's last value, and the origin's place in the day, the week and the year
    Index all;       ///< the other inputs
  };

  /// What validation chose for a target: how many of the shared features and of its last value, which follows
  /// them, are passed over; the steps of its own that it reads, with 0 for no change; and the penalty.
  struct Recipe {
    Index passed_over, lookback;
    double penalty;
  };

  Ridge(Parameters& parameters, const Schema& schema, Index lookback, Index horizon);

  /// [batch, horizon, targets] from history[batch, lookback, columns] and the horizon's known columns.
  /// `targets` are those columns of the history, on the scale that the forecast is on.
  Tensor operator()(const Tensor& targets, const Tensor& history, const Tensor& future) const;

  /// [batch, features] that are the same for every target: the other inputs, then the calendar's. The history
  /// needs only its recent steps.
  Tensor shared_features(const Tensor& history, const Tensor& future) const;
  /// For each of those, its column in a target's weight; -1 for that target's own recent steps.
  std::vector<Index> shared_places(Index target) const;
  Layout layout() const { return layout_; }
  /// [horizon, layout().all]
  const Tensor& weight(Index target) const { return weights_[target]; }
  /// For each target and past-only number, the scaled size at which it is cut off as one of the other inputs.
  const Tensor& bounds() const { return bounds_; }
  /// One for each target once fit_ridge has chosen. Copies share them, and they are not saved.
  std::vector<Recipe>& recipes() const { return *recipes_; }
  /// Takes the weights, bounds and recipes of a ridge that differs at most by more lags, which are dropped.
  void copy_solution(const Ridge& solved) const;

 private:
  Tensor recent_steps(const Tensor& history) const;
  /// Each is empty where there are none.
  Tensor bumps(const Tensor& history) const;
  Tensor categories_and_ahead(const Tensor& history, const Tensor& future) const;

  Columns columns_;
  Tensor bounds_;
  Layout layout_;
  /// The known columns that are not waves, and how many steps of the horizon are averaged into one feature.
  std::vector<Index> ahead_;
  Index ahead_stride_;
  std::vector<Tensor> weights_, one_hot_tables_;
  Tensor bump_weight_, bump_bias_;
  std::shared_ptr<std::vector<Recipe>> recipes_ = std::make_shared<std::vector<Recipe>>();
};

}  // namespace tidegate
