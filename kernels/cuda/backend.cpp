// The CUDA back end, and the entry point of the module that holds it.

#include <algorithm>

#include <tidegate/kernels/cuda/record.hpp>
#include <tidegate/kernels/detail/cuda_module.hpp>

namespace tidegate::kernels::cuda {
namespace {

Workspace workspace_of(const CudaOptions& options, const auto& call) {
  if constexpr (requires { workspace(options, call); }) return workspace(options, call);
  return {};
}

// Products read their operands where they lie, so no packed copy is asked for.
void record(Recorder&, const PackMatrix&) {}

void record(Recorder&, const HostCallback&) {
  throw std::invalid_argument("A custom operation runs on the CPU alone.");
}

void record_lane(Recorder& graph, const Lane& lane) {
  const auto is_packing = [](const Call& call) { return std::holds_alternative<GruPack>(call); };
  const auto record_any = [&](const Call& any) {
    std::visit([&](const auto& call) { record(graph, call); }, any);
  };
  for (auto next = lane.begin(); next != lane.end();) {
    // Packing calls read weights and write buffers of their own, so a run of them needs no order.
    const Index packing = std::find_if_not(next, lane.end(), is_packing) - next;
    graph.side_by_side(packing, [&](Index call) { record_any(next[call]); });
    next += packing;
    if (next != lane.end()) record_any(*next++);
  }
}

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(const CudaOptions& options) : recorder_(device_, options) {
    require_kernels_for_card();
  }

  std::string name() const override { return "cuda"; }
  size_t real_bytes() const override { return sizeof(float); }
  bool on_host() const override { return false; }
  int threads() const override { return 1; }

  Memory allocate(size_t bytes) const override {
    Memory memory = device_->allocate(bytes);
    device_->clear(memory.get(), bytes);
    return memory;
  }
  void upload(void* to, const void* from, size_t bytes) const override {
    device_->copy(to, from, bytes, cudaMemcpyHostToDevice);
  }
  void download(void* to, const void* from, size_t bytes) const override {
    device_->copy(to, from, bytes, cudaMemcpyDeviceToHost);
  }

  Workspace workspace(const Call& any) const override {
    return std::visit([&](const auto& call) { return workspace_of(recorder_.options(), call); }, any);
  }

  Executable compile(Schedule schedule) const override {
    Lane calls;
    for (const Phase& phase : schedule) {
      for (const Lane& lane : phase) calls.append_range(lane);
    }
    if (calls.empty()) return [] {};
    return recorder_.capture([&] { record_lane(recorder_, calls); });
  }

 private:
  std::shared_ptr<const Device> device_ = std::make_shared<Device>();
  mutable Recorder recorder_;
};

}  // namespace
}  // namespace tidegate::kernels::cuda

void tidegate_open_cuda_v1(size_t interface, const tidegate::kernels::CudaOptions* options,
                           tidegate::kernels::BackendPtr* backend) {
  using namespace tidegate::kernels;
  if (interface != kModuleInterface) {
    throw DeviceUnavailable(
        "The CUDA module comes from another version of tidegate. Install both from one build.");
  }
  try {
    *backend = std::make_shared<cuda::CudaBackend>(*options);
  } catch (const DeviceUnavailable&) {
    throw;
  } catch (const std::runtime_error& error) {
    // The card is busy, full or failing.
    throw DeviceUnavailable(error.what());
  }
}
