tidegate_require(benchmark libbenchmark-dev)
tidegate_require(CLI11 libcli11-dev)

# The machine's multiply-add peak, which has to be measured by optimised code in every build type.
add_library(bench_peak STATIC support/peak.cpp)
target_link_libraries(bench_peak PUBLIC tidegate PRIVATE hwy::hwy OpenMP::OpenMP_CXX)
target_compile_options(bench_peak PRIVATE -O2)

# What the kernel benchmarks share: the command line, the timing, the check against float64 and the table.
add_library(bench_contest STATIC support/command_line.cpp support/contest.cpp support/replay.cpp support/table.cpp)
target_link_libraries(bench_contest PUBLIC bench_peak
                                    PRIVATE benchmark::benchmark CLI11::CLI11 fmt::fmt OpenMP::OpenMP_CXX)
set_source_files_properties(support/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_subdirectory(gpu)

add_executable(train_steps train_steps.cpp support/profiler.cpp)
target_link_libraries(train_steps PRIVATE bench_peak CLI11::CLI11 fmt::fmt)
target_compile_options(train_steps PRIVATE -O0)

add_executable(forecast_times forecast_times.cpp)
target_link_libraries(forecast_times PRIVATE bench_peak fmt::fmt)
target_compile_options(forecast_times PRIVATE -O0)

add_executable(features_embedder features_embedder.cpp)
target_link_libraries(features_embedder PRIVATE tidegate)
target_compile_options(features_embedder PRIVATE -O0)

add_executable(series_for_peers accuracy/series_for_peers.cpp)
target_link_libraries(series_for_peers PRIVATE tidegate fmt::fmt)
target_compile_options(series_for_peers PRIVATE -O0)

add_executable(gru_kernels gru_kernels.cpp)
target_link_libraries(gru_kernels PRIVATE bench_gpu)

add_executable(attention_kernels attention_kernels.cpp)
target_link_libraries(attention_kernels PRIVATE bench_gpu)

# Versions before 3 are too slow to be a fair peer. With another threading runtime, its idle workers would spin
# against ours.
find_package(dnnl 3 CONFIG QUIET)
if(dnnl_FOUND AND DNNL_CPU_RUNTIME STREQUAL "OMP")
  target_sources(gru_kernels PRIVATE gru/onednn.cpp)
  target_compile_definitions(gru_kernels PRIVATE TIDEGATE_HAS_ONEDNN)
  # A oneDNN may bring its own libgomp and libstdc++. With its folder on the run path they serve the whole
  # program, so both sides share one pool of threads. CMake would warn about that if it linked the target itself.
  set(folder $<TARGET_FILE_DIR:DNNL::dnnl>)
  target_include_directories(gru_kernels SYSTEM PRIVATE $<TARGET_PROPERTY:DNNL::dnnl,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(gru_kernels PRIVATE OpenMP::OpenMP_CXX -l:$<TARGET_FILE_NAME:DNNL::dnnl>)
  target_link_options(gru_kernels PRIVATE -L${folder} LINKER:-rpath,${folder},--allow-shlib-undefined)
else()
  message(STATUS "gru_kernels leaves out oneDNN: set dnnl_ROOT to an OpenMP build of version 3")
endif()

if(TIDEGATE_TESTS)
  # Every contender is checked against float64, so a short run is a test of the benchmark.
  add_test(NAME gru_kernels COMMAND gru_kernels --shape 17,3,5,9 --seconds 0.001)
  add_test(NAME multi_head_kernels COMMAND attention_kernels --shape 9,5,7,2,3 --seconds 0.001)
  add_test(NAME additive_kernels COMMAND attention_kernels additive --shape 9,5,7,3 --seconds 0.001)
endif()
