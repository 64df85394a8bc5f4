tidegate_add_test(search search_test.cpp space_test.cpp)

if(NOT TIDEGATE_TOOLS)
  return()
endif()
add_test(NAME search_command COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/command_test.sh $<TARGET_FILE:tidegate_tool>)

# Open MPI leaks by design.
find_program(TIDEGATE_MPIRUN mpirun)
if(TARGET tidegate_mpi AND TIDEGATE_MPIRUN AND NOT TIDEGATE_SANITIZE)
  add_test(NAME search_mpi COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/command_test.sh $<TARGET_FILE:tidegate_tool>
                                        ${TIDEGATE_MPIRUN})
  set_tests_properties(search_mpi PROPERTIES TIMEOUT 120)
endif()
