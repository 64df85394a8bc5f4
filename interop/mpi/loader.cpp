#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>

#include <tidegate/core/support/error.hpp>
#include <tidegate/interop/mpi/mpi_cluster.hpp>

namespace tidegate {

std::unique_ptr<Cluster> mpi_cluster() {
  const char* ranks = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (ranks == nullptr || std::string_view(ranks) == "1") return nullptr;
  const std::filesystem::path file =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / TIDEGATE_MPI_MODULE;
  // Open MPI's own plug-ins look for its symbols in the global scope.
  void* module = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* entry = module != nullptr ? dlsym(module, "tidegate_open_mpi_v1") : nullptr;
  if (entry == nullptr) {
    throw InputError(fmt::format(
        "The MPI module cannot be loaded: {}\nInstall libopenmpi-dev and build again, or run without mpirun.",
        dlerror()));
  }
  return std::unique_ptr<Cluster>(reinterpret_cast<decltype(&tidegate_open_mpi_v1)>(entry)());
}

}  // namespace tidegate
