#pragma once

#include <tidegate/models/settings/settings.hpp>
#include <tidegate/models/window.hpp>

namespace tidegate {

/// The mean over the steps of [batch, steps, columns], as [batch, 1, columns].
Tensor mean_step(const Tensor& x);
/// The last `count` changes from step to step of [batch, steps, columns]. A single step has one, of zero.
Tensor last_changes(const Tensor& x, Index count);
/// [targets]: each one's deviation over the training part, in scaled units.
Tensor training_deviations(const Schema& schema);

/// The frame in which a network sees a window's targets: relative to the window's own level and spread.
class Anchor {
 public:
  /// From the targets, [batch, steps, targets].
  Anchor(const Settings& settings, const Schema& schema, const Tensor& targets);

  const Tensor& targets() const { return relative_; }
  /// [batch, targets, 2]: what the frame hides, namely how high the window lies and how widely it varies.
  Tensor standing() const;
  /// A network's output as a change from `base`, or else from the window's level.
  Tensor forecast(const Tensor& change, const Tensor& base) const;
  /// A distance in the frame, outside it.
  Tensor width(const Tensor& relative) const { return spread_ && relative ? relative * spread_ : relative; }

 private:
  /// Each [batch, 1, targets], or empty.
  Tensor level_, spread_;
  Tensor relative_;
};

}  // namespace tidegate
