if(NOT TIDEGATE_TOOLS)
  return()
endif()

tidegate_add_test(tools commands_test.cpp inspect_test.cpp)
target_link_libraries(tools_tests PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(tools_tests PRIVATE TIDEGATE_TOOLS_DIR="$<TARGET_FILE_DIR:fit>")
add_dependencies(tools_tests fit tidegate_tool)
