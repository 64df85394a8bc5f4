if(NOT TIDEGATE_TOOLS)
  return()
endif()

find_package(PkgConfig QUIET)
pkg_check_modules(OpenMPI QUIET IMPORTED_TARGET ompi-c)
if(NOT OpenMPI_FOUND)
  message(STATUS "Open MPI (libopenmpi-dev) was not found, so a search stays on one machine.")
  return()
endif()

add_library(tidegate_mpi MODULE module.cpp)
target_include_directories(tidegate_mpi PRIVATE ${PROJECT_BINARY_DIR}/include)
target_compile_definitions(tidegate_mpi PRIVATE OMPI_SKIP_MPICXX)
target_link_libraries(tidegate_mpi PRIVATE PkgConfig::OpenMPI)
set_target_properties(tidegate_mpi PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${TIDEGATE_MODULE_FOLDER})
if(TIDEGATE_INSTALL)
  install(TARGETS tidegate_mpi LIBRARY DESTINATION ${TIDEGATE_MODULE_FOLDER} OPTIONAL)
endif()
