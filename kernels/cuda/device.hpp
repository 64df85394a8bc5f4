#pragma once

#include <tidegate/kernels/backend.hpp>
#include <tidegate/kernels/cuda/status.hpp>

namespace tidegate::kernels::cuda {

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;

/// A stream that does not wait for the default one.
Stream make_stream();

/// A GPU and one stream on it, which puts allocations, copies and runs in order. Threads may share it.
class Device : public std::enable_shared_from_this<Device> {
 public:
  /// Takes the calling thread's current GPU, or throws DeviceUnavailable.
  Device();

  int number() const { return number_; }
  /// The most that one block can ask for.
  size_t shared_bytes() const { return shared_bytes_; }
  int multiprocessors() const { return multiprocessors_; }

  /// Makes this GPU the calling thread's current one.
  void select() const;
  /// Not cleared. It is freed in stream order, so that no other stream has to wait.
  Memory allocate(size_t bytes) const;
  void clear(void* data, size_t bytes) const;
  /// Returns when the copy, and so everything before it, has ended.
  void copy(void* to, const void* from, size_t bytes, cudaMemcpyKind direction) const;
  void run(cudaGraphExec_t graph) const;
  /// Destroys a graph once its runs have ended.
  void retire(cudaGraphExec_t graph) const noexcept;

 private:
  int attribute(cudaDeviceAttr which) const;

  int number_ = 0, multiprocessors_ = 0;
  size_t shared_bytes_ = 0;
  Stream stream_;
};

}  // namespace tidegate::kernels::cuda
