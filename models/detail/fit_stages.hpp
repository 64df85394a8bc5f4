#pragma once

// What fitting one model and fitting a blend have in common.

#include <tidegate/models/fit.hpp>

namespace tidegate {

/// Throws InputError if some part of the data holds no window of that lookback, or no label.
Windows checked_windows(const Dataset& data, int lookback);

/// An untrained network with its windows, or a fitted baseline. Throws InputError if the data is too short.
Trained set_up(const Settings& settings, const Tables& tables);
Trained set_up(Model model, const Dataset& data);

}  // namespace tidegate
