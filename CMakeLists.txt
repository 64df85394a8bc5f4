cmake_minimum_required(VERSION 4.4)
project(tidegate VERSION 0.1.0 DESCRIPTION "Neural networks for time-series forecasting" LANGUAGES CXX)

option(TIDEGATE_TOOLS "Build the command-line tools" ${PROJECT_IS_TOP_LEVEL})
option(TIDEGATE_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(TIDEGATE_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TIDEGATE_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(TIDEGATE_PYTHON "Build the Python package" OFF)
option(TIDEGATE_WERROR "Treat compiler warnings as errors" OFF)
set(TIDEGATE_SANITIZE OFF CACHE STRING "Build with AddressSanitizer and UBSan: ON, or quick for the engine and reader")
set(TIDEGATE_FUZZ_LIBRARY "" CACHE FILEPATH "With Clang: an ordinary libtidegate.a, to build the fuzzer on")
set(TIDEGATE_TEST_FOLDERS "" CACHE STRING "The folders of tests/ to build; empty for all")

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/cuda.cmake)

# Below the build folder and the install prefix alike, so that programs find the modules that they load by one rule.
set(TIDEGATE_MODULE_FOLDER lib/tidegate)

# Headers sit beside their sources; links give them their installed spelling, <tidegate/core/tensor.hpp>.
set(TIDEGATE_LIBRARY_FOLDERS kernels core layers optim datasets models)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/tidegate)
foreach(entry IN LISTS TIDEGATE_LIBRARY_FOLDERS ITEMS interop tools bench tests python tidegate.h tidegate.hpp)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${entry} ${PROJECT_BINARY_DIR}/include/tidegate/${entry} SYMBOLIC)
endforeach()

if(TIDEGATE_SANITIZE STREQUAL quick)
  # The code that handles raw memory and users' bytes.
  list(REMOVE_ITEM TIDEGATE_LIBRARY_FOLDERS models)
  set(TIDEGATE_TEST_FOLDERS kernels core optim reference datasets)
  foreach(part IN ITEMS TOOLS PYTHON BENCH INSTALL)
    set(TIDEGATE_${part} OFF)
  endforeach()
endif()

add_library(tidegate)
add_library(tidegate::tidegate ALIAS tidegate)
# Before 1.0, every minor version may change the binary interface.
set_target_properties(tidegate PROPERTIES POSITION_INDEPENDENT_CODE ON DEFINE_SYMBOL ""
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(tidegate PUBLIC cxx_std_23)
target_include_directories(tidegate PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(tidegate PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# Most of what a file compiles.
target_precompile_headers(tidegate PRIVATE <algorithm> <chrono> <filesystem> <functional> <map> <random> <variant>)
# Unoptimised, fmt sets a pragma that would outlive a precompiled header and break Eigen.
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT TIDEGATE_SANITIZE)
  target_precompile_headers(tidegate PRIVATE <fmt/format.h>)
endif()
foreach(folder IN LISTS TIDEGATE_LIBRARY_FOLDERS)
  add_subdirectory(${folder})
endforeach()

if(TIDEGATE_SANITIZE)
  # Unoptimised, Eigen's products take most of the tests' time.
  set_source_files_properties(kernels/eigen/kernels.cpp models/ridge/detail/regression.cpp PROPERTIES
    COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
endif()

if(TIDEGATE_TESTS)
  enable_testing()
endif()
if(models IN_LIST TIDEGATE_LIBRARY_FOLDERS)
  add_subdirectory(interop)
  if(TIDEGATE_TESTS)
    add_subdirectory(examples/custom_model)
  endif()
endif()
include(cmake/unity.cmake)
if(TIDEGATE_TOOLS)
  add_subdirectory(tools)
endif()
if(TIDEGATE_PYTHON)
  add_subdirectory(python)
endif()
if(TIDEGATE_BENCH)
  add_subdirectory(bench)
endif()
if(TIDEGATE_INSTALL)
  include(cmake/install.cmake)
endif()
if(TIDEGATE_TESTS)
  add_subdirectory(tests)
endif()
