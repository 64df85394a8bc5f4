#pragma once

// A window's levels and its time of year together tell its date, and a network that reads them learns what
// followed by heart. Random offsets hide the date and leave every change within the window as it is.

#include <tidegate/models/window.hpp>

namespace tidegate {

/// In training, x plus bell-shaped noise of that deviation; otherwise x.
Tensor with_noise(const Tensor& x, double deviation);

/// Offsets each past-only number column and the year's waves, by one draw for all steps of a window.
Window with_level_noise(Window window, const Schema& schema, double deviation);

}  // namespace tidegate
