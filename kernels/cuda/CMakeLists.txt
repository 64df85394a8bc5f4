# The loader is all that the library holds of CUDA.
target_sources(tidegate PRIVATE loader.cpp)
set_property(SOURCE loader.cpp TARGET_DIRECTORY tidegate PROPERTY COMPILE_DEFINITIONS
  TIDEGATE_HAS_CUDA=$<BOOL:${TIDEGATE_CUDA}>)

# The module's sources. The tests compile the same ones for the host, with or without nvcc.
set(kernel_files additive_attention.cu attention.cu elementwise.cu gru.cu gru_per_step.cu gru_persistent.cu
  matmul.cu optimizer.cu rowwise.cu)
add_library(tidegate_cuda_sources INTERFACE)
set_target_properties(tidegate_cuda_sources PROPERTIES TIDEGATE_KERNEL_FILES "${kernel_files}")
target_sources(tidegate_cuda_sources INTERFACE backend.cpp device.cpp recorder.cpp status.cpp)
target_include_directories(tidegate_cuda_sources INTERFACE ${PROJECT_BINARY_DIR}/include)

if(NOT TIDEGATE_CUDA)
  return()
endif()

# Denormals are flushed, as on the CPU. Quotients and roots may be 2 ulp off, which keeps a branch to a slow
# path out of every sigmoid.
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--ftz=true;--prec-div=false;--prec-sqrt=false>")
if(TIDEGATE_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()

# A weight that leaves its register costs a trip to memory at every step, so that fails the build.
add_library(tidegate_cuda_spill_check OBJECT gru_persistent.cu)
set_target_properties(tidegate_cuda_spill_check PROPERTIES CUDA_ARCHITECTURES 90-real)
target_include_directories(tidegate_cuda_spill_check PRIVATE ${PROJECT_BINARY_DIR}/include)
target_compile_options(tidegate_cuda_spill_check PRIVATE
  -Xptxas=--warn-on-spills,--warn-on-local-memory-usage,--warning-as-error)

add_library(tidegate_cuda MODULE blas_library.cpp ${kernel_files})
add_dependencies(tidegate_cuda tidegate_cuda_spill_check)
target_link_libraries(tidegate_cuda PRIVATE tidegate_cuda_sources CUDA::toolkit ${CMAKE_DL_LIBS})
set_target_properties(tidegate_cuda PROPERTIES
  CUDA_RUNTIME_LIBRARY Static
  CXX_VISIBILITY_PRESET hidden
  CUDA_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${TIDEGATE_MODULE_FOLDER}
  # Where cuBLAS is looked for, after LD_LIBRARY_PATH and before the system's folders.
  INSTALL_RPATH "$ORIGIN;${CUDAToolkit_LIBRARY_DIR}"
  BUILD_WITH_INSTALL_RPATH ON)
# The static runtime stays private, so that it cannot be mixed up with PyTorch's in one process.
target_link_options(tidegate_cuda PRIVATE LINKER:--exclude-libs,ALL)
# Some linkers default to the old kind of search path, which LD_LIBRARY_PATH cannot override.
target_link_options(tidegate_cuda PRIVATE LINKER:--enable-new-dtags)
install(TARGETS tidegate_cuda LIBRARY DESTINATION ${TIDEGATE_MODULE_FOLDER} OPTIONAL)
