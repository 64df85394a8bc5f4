# The GPU's rows in the kernel benchmarks. This links no CUDA library: both modules are loaded on demand.
add_library(bench_gpu STATIC contenders.cpp)
target_link_libraries(bench_gpu PUBLIC bench_contest PRIVATE fmt::fmt ${CMAKE_DL_LIBS})

if(NOT TIDEGATE_CUDA)
  return()
endif()
add_dependencies(bench_gpu tidegate_cuda)

# For the bundle, which has no room for oneDNN and the runtimes that it brings.
add_executable(gru_kernels_without_onednn ../gru_kernels.cpp)
target_link_libraries(gru_kernels_without_onednn PRIVATE bench_gpu)

find_path(CUDNN_INCLUDE_DIR cudnn.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
find_library(CUDNN_LIBRARY cudnn HINTS ${CUDAToolkit_LIBRARY_DIR} ${CUDAToolkit_BIN_DIR}/../lib)
if(NOT CUDNN_INCLUDE_DIR OR NOT CUDNN_LIBRARY)
  message(STATUS "gru_kernels leaves out cuDNN: add version 9's folder to CMAKE_PREFIX_PATH")
  return()
endif()
add_library(cudnn_peer MODULE cudnn_gru.cpp)
target_include_directories(cudnn_peer PRIVATE ${PROJECT_BINARY_DIR}/include)
target_include_directories(cudnn_peer SYSTEM PRIVATE ${CUDNN_INCLUDE_DIR})
target_link_libraries(cudnn_peer PRIVATE ${CUDNN_LIBRARY} CUDA::cudart_static)
target_link_options(cudnn_peer PRIVATE LINKER:--exclude-libs,ALL,--no-undefined)
set_target_properties(cudnn_peer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
add_dependencies(bench_gpu cudnn_peer)
