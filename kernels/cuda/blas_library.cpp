#include <tidegate/kernels/cuda/blas_library.hpp>

#include <dlfcn.h>

#include <tidegate/kernels/cuda.hpp>

namespace tidegate::kernels::cuda {
namespace {

void* found(void* address) {
  if (address != nullptr) return address;
  throw DeviceUnavailable(std::string("cuBLAS cannot be loaded: ") + dlerror() +
                          ". Install it, or add its folder to LD_LIBRARY_PATH.");
}

BlasLibrary load() {
  const std::string file = "libcublas.so." + std::to_string(CUBLAS_VER_MAJOR);
  void* handle = found(dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL));
  const auto bind = [&]<class Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(found(dlsym(handle, name)));
  };
  BlasLibrary library{};
  bind(library.create, "cublasCreate_v2");
  bind(library.set_stream, "cublasSetStream_v2");
  bind(library.set_workspace, "cublasSetWorkspace_v2");
  bind(library.sgemm, "cublasSgemm_v2");
  bind(library.status_string, "cublasGetStatusString");
  return library;
}

}  // namespace

const BlasLibrary& blas_library() {
  static const BlasLibrary library = load();
  return library;
}

}  // namespace tidegate::kernels::cuda
