tidegate_require(Boost libboost-context-dev COMPONENTS context)
find_package(Threads REQUIRED)

# The CUDA module's sources, compiled for the host against the stand-ins.
get_target_property(kernel_files tidegate_cuda_sources TIDEGATE_KERNEL_FILES)
list(TRANSFORM kernel_files REPLACE "(.+)" "#include <tidegate/kernels/cuda/\\1>\n")
string(JOIN "" kernel_includes ${kernel_files})
file(CONFIGURE OUTPUT generated/kernel_files.inc CONTENT "${kernel_includes}")

add_library(cuda_harness STATIC harness/blas.cpp harness/harness.cpp harness/kernels.cpp
  harness/memory.cpp harness/runtime.cpp harness/streams.cpp harness/threads.cpp)
set_target_properties(cuda_harness PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(cuda_harness PRIVATE harness/stand_ins ${CMAKE_CURRENT_BINARY_DIR}/generated
                                        PUBLIC ${PROJECT_BINARY_DIR}/include)
target_link_libraries(cuda_harness PRIVATE tidegate_cuda_sources Boost::context Threads::Threads)
# Kernels view floats as float4, and their `#pragma unroll` means nothing to the host's compiler.
target_compile_options(cuda_harness PRIVATE -fno-strict-aliasing -Wno-unknown-pragmas)
if(TIDEGATE_SANITIZE)
  # With a barrier deleted on purpose, a kernel may read a flag from poisoned shared memory.
  target_compile_options(cuda_harness PRIVATE -fno-sanitize=bool)
endif()
set_source_files_properties(harness/blas.cpp harness/kernels.cpp harness/threads.cpp
  PROPERTIES COMPILE_OPTIONS $<IF:$<BOOL:${TIDEGATE_SANITIZE}>,-O1,-O2>)

# The same as a module, under the real one's name: beside a copy of a program, it is that program's GPU.
file(CONFIGURE OUTPUT module.cpp CONTENT "")
add_library(cuda_stand_in MODULE ${CMAKE_CURRENT_BINARY_DIR}/module.cpp)
target_link_libraries(cuda_stand_in PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,cuda_harness>)
set_target_properties(cuda_stand_in PROPERTIES
  OUTPUT_NAME tidegate_cuda LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/stand_in)

add_library(cuda_comparisons STATIC comparisons.cpp)
target_link_libraries(cuda_comparisons PUBLIC test_cases)

tidegate_add_test(cuda backend_test.cpp harness_test.cpp kernels_test.cpp loader_test.cpp)
target_link_libraries(cuda_tests PRIVATE cuda_comparisons cuda_harness)
target_include_directories(cuda_tests PRIVATE harness/stand_ins)
target_compile_options(cuda_tests PRIVATE -Wno-unknown-pragmas)
target_compile_definitions(cuda_tests PRIVATE TIDEGATE_STAND_IN="$<TARGET_FILE:cuda_stand_in>")
add_dependencies(cuda_tests cuda_stand_in)
set_tests_properties(cuda PROPERTIES LABELS cuda-on-cpu)

if(TIDEGATE_CUDA)
  # The real module. Its comparisons with float64 need a GPU, and run only when asked for: gpu_tests [gpu]
  tidegate_add_test(gpu gpu_test.cpp ${PROJECT_SOURCE_DIR}/kernels/cuda/blas_library.cpp)
  target_link_libraries(gpu_tests PRIVATE cuda_comparisons CUDA::toolkit ${CMAKE_DL_LIBS})
  add_dependencies(gpu_tests tidegate_cuda)
  # One folder below the build's root, as the tools are, so that it finds the module as they do.
  set_target_properties(gpu_tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests BUILD_WITH_INSTALL_RPATH OFF BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
endif()

if(TIDEGATE_BENCH)
  add_test(NAME gpu_benchmark COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/benchmark_test.sh
    $<TARGET_FILE:gru_kernels> $<TARGET_FILE:cuda_stand_in>)
  set_tests_properties(gpu_benchmark PROPERTIES LABELS cuda-on-cpu)
endif()
