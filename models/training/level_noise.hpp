#pragma once

// A window's levels and its time of year together tell its date, and a network that reads them learns what
// followed by heart. Random offsets hide the date and leave every change within the window as it is.

#include <tidegate/models/window.hpp>

namespace tidegate {

/// In training, x plus bell-shaped noise of that deviation; otherwise x.
Tensor with_noise(const Tensor& x, double deviation);

/// Offsets each past-only number column and the year's waves, by one draw for all steps of a window.
class LevelNoise {
 public:
  LevelNoise(const Tensor& history, const Schema& schema, double deviation);

  /// For some steps of the history, or of the future, whose columns are the history's last. Empty stays
  /// empty.
  Tensor added_to(const Tensor& steps) const;

 private:
  /// [batch, 1, columns]; empty without noise.
  Tensor offsets_;
};

}  // namespace tidegate
