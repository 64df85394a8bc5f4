#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

#include <tidegate/kernels/detail/cuda_module.hpp>
#include <tidegate/kernels/detail/module_folders.hpp>

namespace tidegate::kernels {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kModuleName = "libtidegate_cuda.so";

}  // namespace

BackendPtr open_cuda_module(const std::string& path, const CudaOptions& options) {
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = module != nullptr ? dlsym(module, "tidegate_open_cuda_v1") : nullptr;
  if (entry == nullptr)
    throw DeviceUnavailable(fmt::format("The CUDA module cannot be loaded: {}", dlerror()));
  BackendPtr backend;
  reinterpret_cast<decltype(&tidegate_open_cuda_v1)>(entry)(kModuleInterface, &options, &backend);
  return backend;
}

BackendPtr cuda_backend(const CudaOptions& options) {
  const std::vector<std::string> folders = module_folders();
  for (const fs::path folder : folders) {
    std::error_code unreadable;
    if (fs::exists(folder / kModuleName, unreadable)) return open_cuda_module(folder / kModuleName, options);
  }
  if (!TIDEGATE_HAS_CUDA) {
    throw NoDevice("tidegate was built without CUDA. Build it with nvcc and -DTIDEGATE_CUDA=ON.");
  }
  throw NoDevice(
      fmt::format("The CUDA module, {}, is in none of: {}.", kModuleName, fmt::join(folders, ", ")));
}

}  // namespace tidegate::kernels
