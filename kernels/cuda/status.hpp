#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <memory>

namespace tidegate::kernels::cuda {

/// Throws OutOfDeviceMemory or std::runtime_error on failure. `doing` completes "failed while ...".
void check(cudaError_t status, const char* doing);
void check(cublasStatus_t status, const char* doing);

/// For destructors, which cannot throw: the first failure is noted on stderr.
void check_release(cudaError_t status) noexcept;

template <auto kDestroy>
struct Release {
  void operator()(auto* handle) const { check_release(kDestroy(handle)); }
};

/// A handle of the CUDA runtime, with the function that destroys it.
template <class Handle, auto kDestroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release<kDestroy>>;

}  // namespace tidegate::kernels::cuda
