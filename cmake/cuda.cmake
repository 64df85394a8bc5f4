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

# Below the build folder and the install prefix alike, so that programs find the module by one rule.
set(TIDEGATE_CUDA_FOLDER lib/tidegate)

if(TIDEGATE_CUDA)
  if(NOT nvcc_is_recent)
    message(FATAL_ERROR "nvcc 12 or later was not found. Install the CUDA Toolkit, or pass -DTIDEGATE_CUDA=OFF.")
  endif()
  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${TIDEGATE_NVCC})
  endif()
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # sm_80 code also runs on 8.6 to 8.9, and newer cards compile the PTX of sm_90.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  # CMake 3.25.1 does not know nvcc's flag for C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
endif()
