// The runtime's calls about the card, its memory and launches, with the limits that a real one enforces.

#include <map>

#include <tidegate/tests/cuda/harness/machine.hpp>

using namespace tidegate::harness;

namespace {

constexpr size_t kDefaultSharedBytes = 48 << 10;

std::map<const void*, size_t>& raised_shared_bytes() {
  static std::map<const void*, size_t> by_kernel;
  return by_kernel;
}

cudaError_t answer(int* to, int value) {
  *to = value;
  return cudaSuccess;
}

}  // namespace

cudaError_t cudaDriverGetVersion(int* version) { return answer(version, settings().card.driver_version); }
cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }
cudaError_t cudaSetDevice(int device) { return device == 0 ? cudaSuccess : cudaErrorInvalidValue; }
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, const void*) { return cudaSuccess; }

cudaError_t cudaGetDeviceCount(int* count) {
  const Card& card = settings().card;
  if (card.driver_version < CUDART_VERSION) return cudaErrorInsufficientDriver;
  return card.count > 0 ? answer(count, card.count) : cudaErrorNoDevice;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  const Card& card = settings().card;
  switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor: return answer(value, card.capability / 10);
    case cudaDevAttrComputeCapabilityMinor: return answer(value, card.capability % 10);
    case cudaDevAttrMemoryPoolsSupported: return answer(value, 1);
    case cudaDevAttrMultiProcessorCount: return answer(value, card.multiprocessors);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return answer(value, card.shared_bytes);
  }
  return cudaErrorInvalidValue;
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute, int value) {
  const std::scoped_lock lock(machine_mutex());
  if (value > settings().card.shared_bytes) return cudaErrorInvalidValue;
  raised_shared_bytes()[kernel] = value;
  return cudaSuccess;
}

cudaError_t tidegate::harness::launch(const cudaLaunchConfig_t& config, const void* kernel,
                                      std::function<void()> thread) {
  const std::scoped_lock lock(machine_mutex());
  const auto within = [](size_t value, size_t most) { return value >= 1 && value <= most; };
  const auto raised = raised_shared_bytes().find(kernel);
  const size_t shared_limit = raised != raised_shared_bytes().end() ? raised->second : kDefaultSharedBytes;
  const dim3 grid = config.gridDim, block = config.blockDim;
  // Blocks of more than one dimension are legal on a card, but the fibers do not model them.
  if (!within(block.x, 1024) || block.y != 1 || block.z != 1 || !within(grid.x, INT32_MAX) ||
      !within(grid.y, 65535) || !within(grid.z, 65535) || config.dynamicSmemBytes > shared_limit) {
    return cudaErrorInvalidConfiguration;
  }
  return enqueue(config.stream, [config, thread = std::move(thread)] { run_grid(config, thread); });
}

cudaError_t cudaMallocAsync(void** data, size_t bytes, cudaStream_t) {
  const std::scoped_lock lock(machine_mutex());
  ++activity().allocations;
  *data = allocate_on_device(bytes);
  return *data != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFreeAsync(void* data, cudaStream_t stream) {
  return enqueue(stream, [data] { free_on_device(data); });
}

cudaError_t cudaMemsetAsync(void* data, int value, size_t bytes, cudaStream_t stream) {
  if (!is_on_device(data, bytes)) return cudaErrorInvalidValue;
  return enqueue(stream, [=] { std::memset(data, value, bytes); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const std::scoped_lock lock(machine_mutex());
  const bool upload = kind == cudaMemcpyHostToDevice;
  if (is_on_device(to, bytes) != upload || is_on_device(from, bytes) == upload) return cudaErrorInvalidValue;
  ++activity().copies;
  return enqueue(stream, [=] { std::memcpy(to, from, bytes); });
}
