#include <tidegate/kernels/cuda/status.hpp>

#include <atomic>
#include <cstdio>

#include <tidegate/kernels/cuda.hpp>
#include <tidegate/kernels/cuda/blas_library.hpp>

namespace tidegate::kernels::cuda {
namespace {

[[noreturn]] void fail(bool out_of_memory, const std::string& doing, const char* reason) {
  if (out_of_memory) {
    throw OutOfDeviceMemory("The GPU ran out of memory while " + doing +
                            ". Lower the batch size, the lookback or the model's width.");
  }
  throw std::runtime_error("The GPU failed while " + doing + ": " + reason);
}

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status != cudaSuccess) fail(status == cudaErrorMemoryAllocation, doing, cudaGetErrorString(status));
}

void check(cublasStatus_t status, const char* doing) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  fail(status == CUBLAS_STATUS_ALLOC_FAILED, doing, blas_library().status_string(status));
}

void check_release(cudaError_t status) noexcept {
  // At exit the runtime may go before a static object does, and takes everything with it.
  if (status == cudaSuccess || status == cudaErrorCudartUnloading) return;
  // After a fault in a kernel every call fails, so one note is enough.
  static std::atomic_flag noted;
  if (noted.test_and_set()) return;
  std::fprintf(stderr, "tidegate: could not release a GPU resource: %s\n", cudaGetErrorString(status));
}

}  // namespace tidegate::kernels::cuda
