#pragma once

// What the library and the CUDA module agree on.

#include <tidegate/kernels/cuda.hpp>

/// The module's one entry point. `interface` is the caller's kModuleInterface. It throws as cuda_backend
/// does.
extern "C" __attribute__((visibility("default"))) void tidegate_open_cuda_v1(
    size_t interface, const tidegate::kernels::CudaOptions* options, tidegate::kernels::BackendPtr* backend);

namespace tidegate::kernels {

/// Changes with the number and the sizes of the calls, so that a module from another build is refused.
inline constexpr size_t kModuleInterface = []<class... Calls>(const std::variant<Calls...>*) {
  size_t digest = sizeof(CudaOptions);
  ((digest = digest * 1009 + sizeof(Calls)), ...);
  return digest;
}(static_cast<const Call*>(nullptr));

/// Loads the module at `path`, for the rest of the process's life, and opens a back end from it.
BackendPtr open_cuda_module(const std::string& path, const CudaOptions& options = {});

}  // namespace tidegate::kernels
