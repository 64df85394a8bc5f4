#include <tidegate/kernels/cuda/device.hpp>

#include <algorithm>

#include <tidegate/kernels/cuda.hpp>

namespace tidegate::kernels::cuda {
namespace {

constexpr int kOldestCapability = 75;
constexpr size_t kMebibyte = 1 << 20;

std::string dotted(int major, int minor) { return std::to_string(major) + "." + std::to_string(minor); }
std::string cuda_version(int code) { return dotted(code / 1000, code % 1000 / 10); }

void require_driver_and_gpu() {
  int driver = 0, count = 0;
  check(cudaDriverGetVersion(&driver), "asking for the driver's version");
  if (driver == 0) throw NoDevice("No NVIDIA driver is installed: libcuda.so.1 cannot be loaded.");
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw DeviceUnavailable("The NVIDIA driver supports CUDA " + cuda_version(driver) +
                            ", and this build needs " + cuda_version(CUDART_VERSION) +
                            ". Update the driver.");
  }
  if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0)) {
    throw NoDevice("The NVIDIA driver finds no GPU. Check nvidia-smi and CUDA_VISIBLE_DEVICES.");
  }
  check(status, "starting the driver");
}

}  // namespace

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return Stream(stream);
}

Device::Device() {
  require_driver_and_gpu();
  check(cudaGetDevice(&number_), "choosing a card");
  const int major = attribute(cudaDevAttrComputeCapabilityMajor);
  const int minor = attribute(cudaDevAttrComputeCapabilityMinor);
  if (10 * major + minor < kOldestCapability) {
    throw DeviceUnavailable("The GPU is too old: its compute capability is " + dotted(major, minor) +
                            ", and " + dotted(kOldestCapability / 10, kOldestCapability % 10) +
                            " or later is needed.");
  }
  if (attribute(cudaDevAttrMemoryPoolsSupported) == 0) {
    throw DeviceUnavailable("The GPU's driver offers no stream-ordered allocation (cudaMallocAsync).");
  }
  multiprocessors_ = attribute(cudaDevAttrMultiProcessorCount);
  shared_bytes_ = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  select();
  stream_ = make_stream();
}

int Device::attribute(cudaDeviceAttr which) const {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, number_), "reading the card's properties");
  return value;
}

void Device::select() const { check(cudaSetDevice(number_), "selecting the card"); }

Memory Device::allocate(size_t bytes) const {
  select();
  void* data = nullptr;
  check(cudaMallocAsync(&data, std::max<size_t>(bytes, 1), stream_.get()),
        ("allocating " + std::to_string((bytes + kMebibyte - 1) / kMebibyte) + " MiB").c_str());
  return {data, [device = shared_from_this()](void* owned) {
            check_release(cudaFreeAsync(owned, device->stream_.get()));
          }};
}

void Device::clear(void* data, size_t bytes) const {
  select();
  check(cudaMemsetAsync(data, 0, bytes, stream_.get()), "clearing memory");
}

void Device::copy(void* to, const void* from, size_t bytes, cudaMemcpyKind direction) const {
  select();
  if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, direction, stream_.get()), "copying");
  check(cudaStreamSynchronize(stream_.get()), "running kernels");
}

void Device::run(cudaGraphExec_t graph) const {
  select();
  check(cudaGraphLaunch(graph, stream_.get()), "launching a graph");
}

void Device::retire(cudaGraphExec_t graph) const noexcept {
  check_release(cudaStreamSynchronize(stream_.get()));
  check_release(cudaGraphExecDestroy(graph));
}

}  // namespace tidegate::kernels::cuda
