#include <tidegate/models/training/device.hpp>

#include <tidegate/core/support/error.hpp>

namespace tidegate {

kernels::BackendPtr cpu_backend(const Settings& settings) {
  try {
    return kernels::cpu_backend({}, settings.threads == kAuto ? 0 : settings.threads);
  } catch (const std::invalid_argument& error) {
    throw InputError(error.what());
  }
}

kernels::BackendPtr forecasting_backend(const Settings& settings) { return cpu_backend(settings); }

}  // namespace tidegate
