#pragma once

#include <tidegate/kernels/cuda.hpp>
#include <tidegate/kernels/cuda/device.hpp>

namespace tidegate::kernels::cuda {

struct LaunchShape {
  dim3 blocks;
  int threads;
  size_t shared_bytes = 0;
};

/// out[rows, columns] = left[rows, depth] * right[depth, columns], plus what `out` held if `accumulate`.
struct Product {
  Index rows, depth, columns;
  Matrix left, right;
  void* out;
  bool accumulate = false;
};

/// Turns kernel launches and cuBLAS products into CUDA graphs. Threads may share it, and take turns.
/// Its graphs share cuBLAS's workspaces, so they must all run on the device's one stream.
class Recorder {
 public:
  Recorder(std::shared_ptr<const Device> device, const CudaOptions& options);

  const Device& device() const { return *device_; }
  const CudaOptions& options() const { return options_; }

  /// A graph of what `record` launches. Nothing runs until the result is called.
  Executable capture(const std::function<void()>& record);

  template <class... Parameters, class... Arguments>
  void launch(void (*kernel)(Parameters...), const LaunchShape& shape, const Arguments&... arguments) {
    const cudaLaunchConfig_t config = configure(reinterpret_cast<const void*>(kernel), shape);
    check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
  }

  /// In float32 throughout: cuBLAS uses TF32 only when asked to.
  void multiply(const Product& product);

  /// Records task(0) ... task(count - 1) as parallel branches of the graph. A task may not branch again.
  void side_by_side(Index count, const std::function<void(Index)>& task);
  void side_by_side(const std::vector<std::function<void()>>& tasks) {
    side_by_side(std::ssize(tasks), [&](Index number) { tasks[number](); });
  }

  /// Memory, not cleared, that lives as long as the graph.
  template <class T>
  T* temporary(Index count) {
    return static_cast<T*>(graph_memory_.emplace_back(device_->allocate(count * sizeof(T))).get());
  }

 private:
  struct Branch {
    Stream stream;
    Memory blas_workspace;
  };

  cudaLaunchConfig_t configure(const void* kernel, const LaunchShape& shape) const;
  void make_wait(const Branch& waiting, const Branch& awaited) const;

  std::shared_ptr<const Device> device_;
  CudaOptions options_;
  /// These streams only ever capture. The first is the trunk.
  std::vector<Branch> branches_;
  size_t current_ = 0;
  Owned<cudaEvent_t, cudaEventDestroy> event_;
  cublasHandle_t blas_;
  std::vector<Memory> graph_memory_;
};

}  // namespace tidegate::kernels::cuda
