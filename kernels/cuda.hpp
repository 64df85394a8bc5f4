#pragma once

#include <stdexcept>

#include <tidegate/kernels/backend.hpp>

namespace tidegate::kernels {

/// There is no GPU to compute on. The message says what is missing.
class DeviceUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// There is no module, no driver or no card at all, as opposed to one that cannot be used.
class NoDevice : public DeviceUnavailable {
 public:
  using DeviceUnavailable::DeviceUnavailable;
};

class OutOfDeviceMemory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct CudaOptions {
  /// Without it, layers of every width take the per-step GRU kernels. For benchmarks and tests.
  bool persistent_gru = true;
};

/// A new back end on the GPU, with a stream of its own: the programs of one back end take turns, and those of
/// different back ends overlap. Loads the CUDA module on first use, or throws DeviceUnavailable.
BackendPtr cuda_backend(const CudaOptions& options = {});

}  // namespace tidegate::kernels
