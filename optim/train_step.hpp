#pragma once

#include <tidegate/core/program.hpp>
#include <tidegate/layers/losses.hpp>

namespace tidegate {

using kernels::Optimizer;
using kernels::UpdateRule;

struct TrainOptions {
  /// SGD with momentum, Adam or AdamW, each as in PyTorch, and clipping by the global norm.
  UpdateRule rule;
  double learning_rate = 1e-3;
  uint32_t dropout_seed = 0;
};

/// A program whose every run is one training step: forward, backward, clip and update.
/// A step is skipped when its labels all have weight zero, or when anything in it is not finite.
class TrainStep : public Program {
 public:
  struct Progress {
    /// The weighted mean over the steps taken; NaN if there were none.
    double loss;
    /// The steps skipped because something was not finite.
    Index diverged;
  };

  TrainStep(const WeightsPtr& weights, const Loss& loss, const TrainOptions& options = {});

  void set_learning_rate(double rate);
  /// What has happened since the last call.
  Progress take_progress();
};

}  // namespace tidegate
