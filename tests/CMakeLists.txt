tidegate_require(Catch2 catch2)

# Tests are light on arithmetic and heavy on templates: unoptimised, they build in a third of the time.
add_compile_options(-O0)

if(Catch2_VERSION VERSION_LESS 3)
  add_library(test_main STATIC support/main.cpp)
  target_link_libraries(test_main PUBLIC Catch2::Catch2)
else()
  add_library(test_main ALIAS Catch2::Catch2WithMain)
endif()

add_library(test_cases STATIC support/cases.cpp support/layer_cases.cpp support/problem.cpp)
target_link_libraries(test_cases PUBLIC tidegate Catch2::Catch2)

# Catch2 and the standard library are most of what a test file compiles. A target with other flags cannot use the
# precompiled header, and quietly reads the text instead.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(test_headers PRIVATE tidegate Catch2::Catch2 fmt::fmt)
target_precompile_headers(test_headers PRIVATE <filesystem> <fstream> <tidegate/tests/support/catch.hpp>)

# One program and one ctest entry for a folder of tests.
function(tidegate_add_test name)
  add_executable(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE tidegate test_main fmt::fmt)
  target_compile_definitions(${name}_tests PRIVATE TIDEGATE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_precompile_headers(${name}_tests REUSE_FROM test_headers)
  set_target_properties(${name}_tests PROPERTIES PCH_WARN_INVALID OFF)
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

if(NOT TIDEGATE_TEST_FOLDERS)
  set(TIDEGATE_TEST_FOLDERS kernels core optim reference datasets cuda models search report tools embedding python
    interop fuzz package)
endif()
foreach(folder IN LISTS TIDEGATE_TEST_FOLDERS)
  add_subdirectory(${folder})
endforeach()
