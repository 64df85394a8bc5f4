#pragma once

#include <tidegate/datasets/dataset.hpp>
#include <tidegate/models/settings/settings.hpp>

namespace tidegate {

/// With fewer training windows, an auto model tries the baselines alone.
inline constexpr size_t kFewestWindowsForNetworks = 40;

/// The longest window that leaves most of the training part to learn from.
int affordable_lookback(const Dataset& data);

/// The candidates of a blend, all with this lookback in place of their own. Naive ones have no use for it.
std::vector<std::string> candidates_with_lookback(const std::vector<std::string>& candidates, int lookback);

/// Replaces every "auto" size by what the step, the horizon and the length of the training part suggest, and
/// names the columns that were chosen. Throws InputError for sizes that cannot work together.
Settings resolve_settings(Settings settings, const Dataset& data);

}  // namespace tidegate
