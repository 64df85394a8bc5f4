if(NOT TIDEGATE_PYTHON OR NOT TIDEGATE_TOOLS)
  return()
endif()

get_directory_property(python DIRECTORY ${PROJECT_SOURCE_DIR}/python DEFINITION Python_EXECUTABLE)
add_test(NAME python COMMAND ${python} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES ENVIRONMENT_MODIFICATION
  "PYTHONPATH=set:${PROJECT_BINARY_DIR}/python;PATH=path_list_prepend:$<TARGET_FILE_DIR:tidegate_tool>;MPLBACKEND=set:agg")
