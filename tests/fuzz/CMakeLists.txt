if(NOT TARGET tidegate_http)
  return()
endif()

set(targets targets.cpp data_targets.cpp model_targets.cpp)

if(NOT TIDEGATE_FUZZ_LIBRARY)
  tidegate_add_test(fuzz ${targets} replay_test.cpp limits_test.cpp)
  target_include_directories(fuzz_tests SYSTEM PRIVATE ${LIBZIP_INCLUDE_DIRS})
  target_link_libraries(fuzz_tests PRIVATE tidegate_http)
  # Never built here, but clang-tidy reads it.
  add_library(fuzzer_main OBJECT EXCLUDE_FROM_ALL fuzzer_main.cpp)
  target_link_libraries(fuzzer_main PRIVATE tidegate)
  return()
endif()

# Only the code that meets users' bytes is compiled again. The rest comes from an ordinary build of the library.
get_target_property(sources tidegate SOURCES)
list(FILTER sources INCLUDE REGEX "/(datasets|core/support|models/(settings|zoo))/|/(model|blended_model|model_file|\
model_maker|safetensors|forecast|forecaster|forecast_windows|ridge|space|journal|records|identity|iterations|pruner)\\.cpp")
foreach(name IN ITEMS json predictor service workers)
  list(APPEND sources ${PROJECT_SOURCE_DIR}/interop/http/${name}.cpp)
endforeach()

add_executable(fuzzer fuzzer_main.cpp ${targets} ${sources})
set(sanitizers -fsanitize=address,undefined,fuzzer -fno-sanitize-recover=all)
target_compile_options(fuzzer PRIVATE ${sanitizers} -O1 -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS)
set_source_files_properties(fuzzer_main.cpp ${targets} PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=fuzzer"
  SKIP_PRECOMPILE_HEADERS ON)
target_compile_definitions(fuzzer PRIVATE TIDEGATE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(fuzzer PRIVATE $<TARGET_PROPERTY:tidegate,INCLUDE_DIRECTORIES>)
target_precompile_headers(fuzzer PRIVATE <algorithm> <chrono> <filesystem> <functional> <map> <random> <fmt/format.h>)
tidegate_require(pugixml libpugixml-dev)
tidegate_require(date libhowardhinnant-date-dev)
get_target_property(libraries tidegate LINK_LIBRARIES)
list(FILTER libraries EXCLUDE REGEX "^::@")
target_link_libraries(fuzzer PRIVATE ${TIDEGATE_FUZZ_LIBRARY} ${libraries})
target_link_options(fuzzer PRIVATE ${sanitizers})
