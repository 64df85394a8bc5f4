#pragma once

#include <limits>

namespace tidegate {

/// Counts epochs since the validation loss last improved.
class EarlyStopping {
 public:
  /// With a patience of 0 it never stops.
  explicit EarlyStopping(int patience) : patience_(patience) {}

  /// Returns whether this loss is the best so far.
  bool observe(double loss);
  bool should_stop() const { return patience_ > 0 && stale_epochs_ >= patience_; }

 private:
  int patience_, stale_epochs_ = 0;
  double best_ = std::numeric_limits<double>::infinity();
};

struct ScheduleOptions {
  /// Epochs over which the rate climbs to its full value.
  int warmup_epochs = 0;
  /// Whether it then follows half a cosine down to the floor, which it reaches after the last epoch.
  bool cosine = false;
  /// As torch's ReduceLROnPlateau: the rate is cut after more than this many epochs with no gain; 0 for
  /// never.
  int plateau_patience = 0;
  double plateau_factor = 0.5;
  double floor = 0;
};

/// The learning rate of each epoch.
class LearningRateSchedule {
 public:
  LearningRateSchedule(double full_rate, int epochs, const ScheduleOptions& options)
      : full_rate_(full_rate), epochs_(epochs), options_(options) {}

  double rate() const;
  void end_epoch(double validation_loss);

 private:
  double full_rate_;
  int epochs_;
  ScheduleOptions options_;
  int epoch_ = 0, stale_epochs_ = 0;
  double best_ = std::numeric_limits<double>::infinity(), plateau_scale_ = 1;
};

}  // namespace tidegate
