if(NOT TIDEGATE_TOOLS)
  return()
endif()

# Only the message classes are needed, and ONNX's CMake package insists on much more.
find_path(ONNX_INCLUDE_DIR onnx/onnx_pb.h)
find_library(ONNX_PROTO_LIBRARY onnx_proto)
find_package(Protobuf QUIET)
if(NOT ONNX_INCLUDE_DIR OR NOT ONNX_PROTO_LIBRARY OR NOT Protobuf_FOUND)
  message(STATUS "`tidegate export` is left out: install libonnx-dev and libprotobuf-dev")
  return()
endif()

add_library(tidegate_onnx STATIC basic_rules.cpp export.cpp inputs.cpp layer_rules.cpp translator.cpp writer.cpp)
set_target_properties(tidegate_onnx PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(tidegate_onnx PUBLIC tidegate
  PRIVATE ${ONNX_PROTO_LIBRARY} protobuf::libprotobuf fmt::fmt nlohmann_json::nlohmann_json)
target_include_directories(tidegate_onnx SYSTEM PRIVATE ${ONNX_INCLUDE_DIR})
target_compile_definitions(tidegate_onnx PRIVATE ONNX_NAMESPACE=onnx ONNX_ML=1 TIDEGATE_VERSION="${PROJECT_VERSION}")
# An export takes milliseconds either way, and unoptimised it builds in half the time.
target_compile_options(tidegate_onnx PRIVATE -O0)
