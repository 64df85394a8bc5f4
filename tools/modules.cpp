#include <tidegate/tools/modules.hpp>

#include <dlfcn.h>
#include <fmt/format.h>

#include <tidegate/kernels/detail/module_folders.hpp>

namespace tidegate::tools {
namespace {

void* load(const char* file, const char* entry, const char* packages, int scope = RTLD_LOCAL) {
  for (const std::filesystem::path folder : kernels::module_folders()) {
    if (std::error_code unreadable; !exists(folder / file, unreadable)) continue;
    void* module = dlopen((folder / file).c_str(), RTLD_NOW | scope);
    if (void* function = module != nullptr ? dlsym(module, entry) : nullptr) return function;
    throw std::runtime_error(
        fmt::format("Cannot load {}. Install {}, and build tidegate again.", dlerror(), packages));
  }
  throw std::runtime_error(fmt::format(
      "This command needs {}, which this tidegate lacks. Install {}, and build it again.", file, packages));
}

}  // namespace

decltype(&tidegate_export_onnx) load_onnx_module() {
  return reinterpret_cast<decltype(&tidegate_export_onnx)>(
      load("libtidegate_export.so", "tidegate_export_onnx", "libonnx-dev and libprotobuf-dev"));
}

decltype(&tidegate_serve) load_http_module() {
  return reinterpret_cast<decltype(&tidegate_serve)>(
      load("libtidegate_serve.so", "tidegate_serve", "libcpp-httplib-dev"));
}

std::unique_ptr<Cluster> mpi_cluster() {
  const char* ranks = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (ranks == nullptr || std::string_view(ranks) == "1") return nullptr;
  // Open MPI's own plug-ins look for its symbols in the global scope.
  void* entry = load("libtidegate_mpi.so", "tidegate_open_mpi_v1", "libopenmpi-dev", RTLD_GLOBAL);
  return std::unique_ptr<Cluster>(reinterpret_cast<decltype(&tidegate_open_mpi_v1)>(entry)());
}

}  // namespace tidegate::tools
