target_sources(tidegate PRIVATE cpu_backend.cpp cpu_quota.cpp cpu_threads.cpp module_folders.cpp
  eigen/kernels.cpp simd/kernels.cpp)
# Highway's headers alone: loading its library would cost milliseconds at every start.
target_link_libraries(tidegate PRIVATE OpenMP::OpenMP_CXX
  $<BUILD_INTERFACE:$<COMPILE_ONLY:hwy::hwy>> $<BUILD_INTERFACE:Eigen3::Eigen>)

# The renamed namespace keeps an embedder's own Eigen, built with other flags, from replacing this one at link
# time. Threads come from the schedule's lanes, never from inside a product.
target_compile_definitions(tidegate PRIVATE Eigen=tidegate_eigen EIGEN_DONT_PARALLELIZE)

# Hot kernels are optimised in every build type.
set(optimize $<IF:$<BOOL:${TIDEGATE_SANITIZE}>,-O1,-O3>)
set_source_files_properties(simd/kernels.cpp TARGET_DIRECTORY tidegate PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "${optimize};-ffp-contract=fast;-Wno-psabi"
  COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  # Highway asks for this by a pragma, which implicit constructors miss. No kernel uses those instructions.
  set_property(SOURCE simd/kernels.cpp TARGET_DIRECTORY tidegate APPEND PROPERTY COMPILE_OPTIONS -march=armv8-a+crypto)
endif()

target_link_libraries(tidegate PRIVATE ${CMAKE_DL_LIBS})
set_property(SOURCE module_folders.cpp TARGET_DIRECTORY tidegate PROPERTY COMPILE_DEFINITIONS
  TIDEGATE_MODULE_FOLDER="${TIDEGATE_MODULE_FOLDER}"
  TIDEGATE_INSTALL_PREFIX="${CMAKE_INSTALL_PREFIX}")

add_subdirectory(cuda)
