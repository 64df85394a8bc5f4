#pragma once

#include <tidegate/datasets/windows.hpp>
#include <tidegate/models/training/objective.hpp>
#include <tidegate/optim/train_step.hpp>

namespace tidegate {

struct Epoch {
  double learning_rate, train_loss, validation_loss;
};

struct TrainingLog {
  enum class End { last_epoch, no_gain, stopped, diverged };

  std::vector<Epoch> epochs;
  /// Counted from 1; 0 means that no epoch beat the first weights.
  int best_epoch = 0;
  double best_loss = 0;
  End end = End::last_epoch;
  long steps = 0;
  double step_seconds = 0, seconds = 0;
};

/// The functions are optional, and return whether to go on. Stopping keeps the best weights so far.
struct TrainingObserver {
  /// The epoch counts from 1, and `done` is the share of its steps that have been taken. While a
  /// blend trains, both epochs are 0, `done` is the share of its candidates, and nothing else is called.
  std::function<bool(int epoch, int most_epochs, double done)> after_step;
  std::function<bool(const TrainingLog&)> after_epoch;
  /// Gets the validation error once, after that share of the first epoch. Stopping there validates nothing
  /// more, and keeps the first weights.
  std::function<bool(double error)> after_glance;
  double glance_at = 0;
};

/// A step of training_loss with the optimiser that the settings name.
TrainStep make_train_step(const Model& model, const Batches& batches, const WeightsPtr& weights);

/// Trains the model's network, and leaves it with the weights that did best on the validation windows.
TrainingLog train(const Model& model, const Tables& tables, const Windows& windows,
                  const kernels::BackendPtr& backend, const TrainingObserver& observer = {});

/// Trains for one epoch at each of these rates, with no validation, and keeps the last finite weights.
TrainingLog train_at_rates(const Model& model, const Tables& tables, const std::vector<int32_t>& origins,
                           const std::vector<double>& rates, const kernels::BackendPtr& backend,
                           const TrainingObserver& observer = {});

}  // namespace tidegate
