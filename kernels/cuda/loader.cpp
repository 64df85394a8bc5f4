#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include <tidegate/kernels/detail/cuda_module.hpp>

namespace tidegate::kernels {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kModuleName = "libtidegate_cuda.so";

/// The program, and the shared library or Python extension that holds this code if there is one.
std::vector<fs::path> running_files() {
  std::vector<fs::path> files;
  std::error_code unreadable;
  if (const fs::path program = fs::read_symlink("/proc/self/exe", unreadable); !unreadable) {
    files.push_back(program);
  }
  Dl_info holder;
  if (dladdr(kModuleName.data(), &holder) != 0 && fs::path(holder.dli_fname).is_absolute()) {
    files.emplace_back(holder.dli_fname);
  }
  return files;
}

std::vector<std::string> module_folders() {
  std::vector<std::string> folders;
  for (const fs::path& file : running_files()) {
    for (const fs::path& folder :
         {file.parent_path(), file.parent_path().parent_path() / TIDEGATE_CUDA_FOLDER}) {
      if (std::ranges::count(folders, folder.string()) == 0) folders.push_back(folder);
    }
  }
  folders.push_back(fs::path(TIDEGATE_INSTALL_PREFIX) / TIDEGATE_CUDA_FOLDER);
  return folders;
}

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
