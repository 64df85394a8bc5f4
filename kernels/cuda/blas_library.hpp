#pragma once

#include <cublas_v2.h>

namespace tidegate::kernels::cuda {

/// The functions of cuBLAS that the back end calls.
struct BlasLibrary {
  decltype(&cublasCreate_v2) create;
  decltype(&cublasSetStream_v2) set_stream;
  decltype(&cublasSetWorkspace_v2) set_workspace;
  decltype(&cublasSgemm_v2) sgemm;
  decltype(&cublasGetStatusString) status_string;
};

/// Loads cuBLAS on first use, or throws DeviceUnavailable. It is large and slow to load, so the module does
/// not link it, and asks for it only once a GPU is found.
const BlasLibrary& blas_library();

}  // namespace tidegate::kernels::cuda
