if(NOT TIDEGATE_PYTHON OR NOT TIDEGATE_TOOLS)
  return()
endif()

get_directory_property(python DIRECTORY ${PROJECT_SOURCE_DIR}/python DEFINITION Python_EXECUTABLE)

function(tidegate_add_pytest name)
  add_test(NAME ${name} COMMAND ${python} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:$<TARGET_FILE_DIR:tidegate_tool>")
endfunction()

tidegate_add_pytest(modules)
if(TARGET tidegate_http)
  tidegate_add_pytest(http)
endif()
if(TARGET tidegate_onnx)
  tidegate_add_pytest(onnx)
  tidegate_add_test(onnx_operations onnx_operations_test.cpp)
  target_link_libraries(onnx_operations_tests PRIVATE tidegate_onnx test_cases)
  target_compile_definitions(onnx_operations_tests PRIVATE TIDEGATE_TEST_PYTHON="${python}")
endif()
