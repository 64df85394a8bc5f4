if(NOT TIDEGATE_TOOLS)
  return()
endif()

tidegate_add_test(tools commands_test.cpp device_test.cpp inspect_test.cpp)
target_link_libraries(tools_tests PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(tools_tests PRIVATE TIDEGATE_TOOLS_DIR="$<TARGET_FILE_DIR:fit>"
                                               TIDEGATE_STAND_IN="$<TARGET_FILE:cuda_stand_in>")
add_dependencies(tools_tests fit tidegate_tool cuda_stand_in)

add_library(failing_disk MODULE failing_disk.cpp)
target_link_libraries(failing_disk PRIVATE ${CMAKE_DL_LIBS})
add_test(NAME write_faults COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/write_faults_test.sh
                                   $<TARGET_FILE:tidegate_tool> $<TARGET_FILE:failing_disk>)
