#include <tidegate/models/training/trainer.hpp>

#include <tidegate/core/support/stopwatch.hpp>
#include <tidegate/optim/schedule.hpp>
#include <tidegate/optim/weight_average.hpp>

namespace tidegate {
namespace {

using End = TrainingLog::End;

std::vector<int32_t> at_most(const std::vector<int32_t>& origins, int most) {
  return most > 0 ? sample_origins(origins, most) : origins;
}

/// The monitored error of the current weights, over the whole horizon.
class Validation {
 public:
  Validation(const Model& model, const Tables& tables, const std::vector<int32_t>& origins,
             const WeightsPtr& weights)
      : origins_(at_most(origins, model.settings().train.validation_windows)),
        batches_(tables, model, inference_batch(weights->backend()), origins_.size()),
        loss_(validation_loss(model, batches_)),
        program_(weights, {.outputs = {loss_.total, loss_.weight}}) {}

  double error() {
    double total = 0, weight = 0;
    for (Index runs = batches_.start(program_, origins_); runs > 0; --runs) {
      program_.run();
      total += program_.values(loss_.total)[0];
      weight += program_.values(loss_.weight)[0];
    }
    return total / weight;
  }

 private:
  std::vector<int32_t> origins_;
  Batches batches_;
  Loss loss_;
  Program program_;
};

std::vector<int32_t> every_nth(const std::vector<int32_t>& origins, int stride) {
  std::vector<int32_t> kept;
  for (size_t i = 0; i < origins.size(); i += stride) kept.push_back(origins[i]);
  return kept;
}

/// Passes over the training windows, and the log of them.
class Epochs {
 public:
  Epochs(const Model& model, const Tables& tables, const std::vector<int32_t>& origins,
         const kernels::BackendPtr& backend, const TrainingObserver& observer)
      : settings_(model.settings().train),
        trained_(place(model.parameters().trainable(), backend)),
        outcome_(settings_.averaging > 0 ? place(model.parameters().trainable(), backend) : trained_),
        observer_(observer),
        origins_(every_nth(origins, settings_.stride)),
        drawn_(settings_.epoch_windows > 0 ? std::min<size_t>(settings_.epoch_windows, origins_.size())
                                           : origins_.size()),
        batches_(tables, model, settings_.batch_size, drawn_),
        step_(make_train_step(model, batches_, trained_)),
        random_(settings_.seed + 1ULL) {
    if (settings_.averaging > 0) average_.emplace(trained_, settings_.averaging);
  }

  /// What training has come to: its last weights, or their average.
  const WeightsPtr& outcome() const { return outcome_; }
  void update_outcome() {
    if (!average_) return;
    average_->add(log.steps);
    average_->copy_to(*outcome_);
  }

  void run(double rate, int most_epochs) {
    const Stopwatch stopwatch;
    random_.shuffle(origins_);
    step_.set_learning_rate(rate);
    const Index runs = batches_.start(step_, std::span(origins_).first(drawn_));
    for (Index done = 1; done <= runs && log.end != End::stopped; ++done) {
      step_.run();
      if (++log.steps % kStepsBetweenSamples == 0 && average_) average_->add(log.steps);
      // A GPU queues steps without waiting; progress and Ctrl-C should not run far ahead of it.
      if (done % kStepsBetweenWaits == 0) step_.wait();
      if (observer_.after_step &&
          !observer_.after_step(log.epochs.size() + 1, most_epochs, 1.0 * done / runs)) {
        log.end = End::stopped;
      }
    }
    update_outcome();
    const auto [loss, diverged] = step_.take_progress();
    if (diverged > 0) log.end = End::diverged;
    log.epochs.push_back({rate, loss, NAN});
    log.step_seconds += stopwatch.seconds();
  }

  /// Returns whether training goes on.
  bool report() {
    log.seconds = since_start_.seconds();
    if (observer_.after_epoch && !observer_.after_epoch(log) && log.end == End::last_epoch)
      log.end = End::stopped;
    return log.end == End::last_epoch;
  }

  TrainingLog log;

 private:
  static constexpr Index kStepsBetweenWaits = 100, kStepsBetweenSamples = 4;

  const Stopwatch since_start_;
  const TrainSettings& settings_;
  WeightsPtr trained_, outcome_;
  std::optional<WeightAverage> average_;
  const TrainingObserver& observer_;
  std::vector<int32_t> origins_;
  size_t drawn_;
  Batches batches_;
  TrainStep step_;
  Random random_;
};

}  // namespace

TrainStep make_train_step(const Model& model, const Batches& batches, const WeightsPtr& weights) {
  const TrainSettings& train = model.settings().train;
  const Optimizer optimizer = train.optimizer == "sgd"    ? Optimizer::sgd
                              : train.optimizer == "adam" ? Optimizer::adam
                                                          : Optimizer::adamw;
  const UpdateRule rule{.optimizer = optimizer,
                        .momentum = train.momentum,
                        .weight_decay = train.weight_decay,
                        .clip_norm = train.clip_norm};
  return {
      weights, training_loss(model, batches), {rule, train.learning_rate, static_cast<uint32_t>(train.seed)}};
}

TrainingLog train(const Model& model, const Tables& tables, const Windows& windows,
                  const kernels::BackendPtr& backend, const TrainingObserver& observer) {
  const TrainSettings& settings = model.settings().train;
  TrainingObserver glancing = observer;
  Epochs epochs(model, tables, windows.train, backend, glancing);
  Validation validation(model, tables, windows.validation, epochs.outcome());
  bool glanced = !observer.after_glance, given_up = false;
  glancing.after_step = [&](int epoch, int most_epochs, double done) {
    if (!glanced && done >= observer.glance_at) {
      glanced = true;
      epochs.update_outcome();
      given_up = !observer.after_glance(validation.error());
    }
    return !given_up && (!observer.after_step || observer.after_step(epoch, most_epochs, done));
  };
  EarlyStopping stopping(settings.patience);
  LearningRateSchedule schedule(settings.learning_rate, settings.epochs,
                                {settings.warmup_epochs, settings.cosine, settings.plateau_patience,
                                 settings.plateau_factor, settings.min_learning_rate});
  TrainingLog& log = epochs.log;
  // The first weights compete too: with a ridge start they are a good forecast already.
  const auto score_first_weights = [&](Validation& of_first) {
    stopping.observe(log.best_loss = of_first.error());
  };
  // Most of those who glance give up, and need not pay for that score.
  const bool scores_them_later = !glanced && settings.epochs > 0;
  if (!scores_them_later) score_first_weights(validation);

  for (int epoch = 1; epoch <= settings.epochs; ++epoch) {
    epochs.run(schedule.rate(), settings.epochs);
    if (given_up) break;
    if (epoch == 1 && scores_them_later) {
      Validation of_first(model, tables, windows.validation, place(model.parameters().trainable(), backend));
      score_first_weights(of_first);
    }
    const double error = log.epochs.back().validation_loss = validation.error();
    schedule.end_epoch(error);
    if (!std::isfinite(error)) log.end = End::diverged;
    if (stopping.observe(error)) {
      log.best_epoch = epoch;
      log.best_loss = error;
      epochs.outcome()->store();
    }
    if (log.end == End::last_epoch && stopping.should_stop()) log.end = End::no_gain;
    if (!epochs.report()) break;
  }
  return log;
}

TrainingLog train_at_rates(const Model& model, const Tables& tables, const std::vector<int32_t>& origins,
                           const std::vector<double>& rates, const kernels::BackendPtr& backend,
                           const TrainingObserver& observer) {
  Epochs epochs(model, tables, origins, backend, observer);
  for (const double rate : rates) {
    epochs.run(rate, std::ssize(rates));
    if (epochs.log.end != End::diverged) {
      epochs.outcome()->store();
      ++epochs.log.best_epoch;
    }
    if (!epochs.report()) break;
  }
  return epochs.log;
}

}  // namespace tidegate
