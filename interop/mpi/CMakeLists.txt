if(NOT TIDEGATE_TOOLS)
  return()
endif()

# Below the build folder and the install prefix alike, where the tool looks for it.
set(module_folder lib/tidegate)

add_library(tidegate_mpi_loader STATIC loader.cpp)
target_link_libraries(tidegate_mpi_loader PRIVATE tidegate fmt::fmt ${CMAKE_DL_LIBS})
target_compile_definitions(tidegate_mpi_loader PRIVATE TIDEGATE_MPI_MODULE="${module_folder}/libtidegate_mpi.so")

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
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${module_folder})
add_dependencies(tidegate_mpi_loader tidegate_mpi)
if(TIDEGATE_INSTALL)
  install(TARGETS tidegate_mpi LIBRARY DESTINATION ${module_folder} OPTIONAL)
endif()
