#pragma once

#include <tidegate/datasets/dataset.hpp>
#include <tidegate/models/settings/settings.hpp>

namespace tidegate {

/// Replaces every "auto" size by what the step, the horizon and the length of the training part suggest, and
/// names the columns that were chosen. Throws InputError for sizes that cannot work together.
Settings resolve_settings(Settings settings, const Dataset& data);

}  // namespace tidegate
