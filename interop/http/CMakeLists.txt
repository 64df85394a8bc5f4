if(NOT TIDEGATE_TOOLS)
  return()
endif()

# The server supplies its own stream, whose interface later versions have changed.
find_package(PkgConfig REQUIRED)
pkg_check_modules(HTTPLIB QUIET IMPORTED_TARGET cpp-httplib>=0.11.4 cpp-httplib<0.15)
if(NOT HTTPLIB_FOUND)
  message(STATUS "`tidegate serve` is left out: install libcpp-httplib-dev, of a version from 0.11.4 to 0.14")
  return()
endif()

add_library(tidegate_http STATIC connection.cpp json.cpp predictor.cpp screening.cpp server.cpp service.cpp workers.cpp)
set_target_properties(tidegate_http PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(tidegate_http PUBLIC tidegate PRIVATE PkgConfig::HTTPLIB fmt::fmt nlohmann_json::nlohmann_json)
# These do little for each request, and build in half the time unoptimised.
set_source_files_properties(connection.cpp screening.cpp server.cpp service.cpp workers.cpp PROPERTIES COMPILE_OPTIONS -O0)
