#include <tidegate/bench/gpu/contenders.hpp>

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

#include <tidegate/bench/gpu/cudnn_gru.hpp>
#include <tidegate/bench/gru/layer_data.hpp>
#include <tidegate/bench/support/stopwatch.hpp>
#include <tidegate/kernels/cuda.hpp>

namespace tidegate::bench {
namespace {

/// The best float32 rate of cuBLAS on square products, which grow until they take long enough to time.
double measure_product_gflops(int /*threads*/) {
  constexpr double kLongEnough = 2e-3;  // seconds
  const kernels::BackendPtr backend = kernels::cuda_backend();
  Random random(1);
  for (Index side = 256;; side *= 2) {
    const std::vector<float> values = random.uniform_values(side * side);
    const Tensor x = placeholder({side, side}), weight = parameter({side, side}, values);
    const Attempt product =
        replay({{{x, values}}, {weight}, linear(x, weight), values}, Pass::inference, backend);
    double seconds = INFINITY;
    for (int run = 0; run < 5; ++run) seconds = std::min(seconds, seconds_of(product.run));
    if (seconds >= kLongEnough) return 2e-9 * side * side * side / seconds;
  }
}

Device gpu() { return {"GPU", measure_product_gflops}; }

Contender on_gpu(const std::string& name, const Recorder& record, const kernels::BackendPtr& backend) {
  const auto prepare = [=](const Task& task, int) {
    return replay(record(Form::fused, task), task.pass, backend);
  };
  return {.name = name, .prepare = prepare, .device = gpu()};
}

/// Null, with a note, if the peer's module or cuDNN itself cannot be loaded.
auto* load_cudnn_peer() {
  const auto path = std::filesystem::read_symlink("/proc/self/exe").replace_filename("libcudnn_peer.so");
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = module != nullptr ? dlsym(module, "tidegate_prepare_cudnn_gru") : nullptr;
  if (entry == nullptr) fmt::print(stderr, "cuDNN is left out: {}\n", dlerror());
  return reinterpret_cast<decltype(&tidegate_prepare_cudnn_gru)>(entry);
}

std::vector<Contender> cudnn_contenders() {
  auto* const prepare_in_module = load_cudnn_peer();
  if (prepare_in_module == nullptr) return {};
  std::vector<Contender> list;
  for (const char* algorithm : kCudnnAlgorithms) {
    const std::string name = fmt::format("{}-{}", kCudnn, algorithm);
    const auto prepare = [=, number = static_cast<int>(list.size())](const Task& task, int) {
      const GruLayerData data(task);
      CudnnGruTask plain{number,           task.pass,        int(data.batch), int(data.steps),
                         int(data.inputs), int(data.hidden), data.x,          data.d_states};
      for (const Tensor& parameter : data.parameters) plain.parameters.push_back(parameter.values());
      Attempt attempt;
      try {
        prepare_in_module(&plain, &attempt);
      } catch (const std::runtime_error& refusal) {
        fmt::print(stderr, "{} cannot run {}: {}\n", name, fmt::join(task.sizes, ","), refusal.what());
      }
      return attempt;
    };
    list.push_back({.name = name, .prepare = prepare, .device = gpu()});
  }
  return list;
}

std::vector<Contender> cuda_contenders(const Recorder& record) {
  try {
    return {on_gpu("cuda", record, kernels::cuda_backend())};
  } catch (const kernels::DeviceUnavailable&) {
    return {};
  }
}

}  // namespace

std::vector<Contender> contenders_on_every_device(const Recorder& record) {
  std::vector<Contender> list = cpu_contenders(record);
  std::ranges::move(cuda_contenders(record), std::back_inserter(list));
  return list;
}

std::vector<Contender> gpu_gru_contenders(const Recorder& record) {
  std::vector<Contender> list = cuda_contenders(record);
  if (list.empty()) return list;
  list.push_back(on_gpu("cuda-per-step", record, kernels::cuda_backend({.persistent_gru = false})));
  std::ranges::move(cudnn_contenders(), std::back_inserter(list));
  return list;
}

}  // namespace tidegate::bench
