# The TIDEGATE_CUDA option, which is on where nvcc is found, and the CUDA language.

find_program(TIDEGATE_NVCC NAMES ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin)
mark_as_advanced(TIDEGATE_NVCC)
set(nvcc_is_recent OFF)
if(TIDEGATE_NVCC)
  execute_process(COMMAND ${TIDEGATE_NVCC} --version OUTPUT_VARIABLE nvcc_banner)
  if(nvcc_banner MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 GREATER_EQUAL 12)
    set(nvcc_is_recent ON)
  endif()
endif()
option(TIDEGATE_CUDA "Build the CUDA module" ${nvcc_is_recent})

if(TIDEGATE_CUDA)
  if(NOT nvcc_is_recent)
    message(FATAL_ERROR "nvcc 12 or later was not found. Install the CUDA Toolkit, or pass -DTIDEGATE_CUDA=OFF.")
  endif()
  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${TIDEGATE_NVCC})
  endif()
  if(NOT DEFINED ENV{CUDAHOSTCXX})
    # nvcc 13.0 cannot read GCC 16's headers, so the .cu files alone take an older compiler.
    find_program(CMAKE_CUDA_HOST_COMPILER NAMES g++-15 g++-14 g++-13 g++-12)
    if(NOT CMAKE_CUDA_HOST_COMPILER)
      message(FATAL_ERROR "nvcc needs an older g++ beside GCC 16. Install one of g++-12 to g++-15, name one in "
        "CUDAHOSTCXX, or pass -DTIDEGATE_CUDA=OFF.")
    endif()
  endif()
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # sm_80 code also runs on 8.6 to 8.9, and newer cards compile the PTX of sm_90.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  # The newest that nvcc 13.0 has. Headers that kernels include must keep to it.
  set(CMAKE_CUDA_STANDARD 20)
endif()
