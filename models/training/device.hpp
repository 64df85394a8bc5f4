#pragma once

#include <tidegate/kernels/backend.hpp>
#include <tidegate/models/settings/settings.hpp>

namespace tidegate {

/// The CPU back end with the threads that the settings ask for.
kernels::BackendPtr cpu_backend(const Settings& settings);

/// The GPU only where the settings insist on it: a forecast takes less time than starting one.
kernels::BackendPtr forecasting_backend(const Settings& settings);

}  // namespace tidegate
