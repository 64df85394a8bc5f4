tidegate_require(Python python3-dev 3.11 COMPONENTS Interpreter Development.Module)
tidegate_require(pybind11 pybind11-dev CONFIG)

# The package lies ready in the build folder: add its python/ to PYTHONPATH.
set(package ${CMAKE_CURRENT_BINARY_DIR}/tidegate)
file(MAKE_DIRECTORY ${package})
file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tidegate CONFIGURE_DEPENDS tidegate/*.py)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/tidegate/${source} ${package}/${source} SYMBOLIC)
endforeach()

pybind11_add_module(tidegate_python NO_EXTRAS native.cpp)
set_target_properties(tidegate_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(tidegate_python PRIVATE tidegate)
target_compile_definitions(tidegate_python PRIVATE TIDEGATE_VERSION="${PROJECT_VERSION}")
# It only hands over data, and compiles in half the time.
target_compile_options(tidegate_python PRIVATE -Og)
# The library's symbols stay private, so that they cannot be mixed up with another extension's.
target_link_options(tidegate_python PRIVATE LINKER:--exclude-libs,ALL)

if(NOT SKBUILD)
  return()
endif()

# A wheel has the real tool, with its modules where an install has them. The extension finds CUDA's beside it.
install(TARGETS tidegate_python DESTINATION tidegate COMPONENT python)
install(TARGETS tidegate_tool DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/tidegate DESTINATION ${SKBUILD_DATA_DIR}/lib OPTIONAL COMPONENT python)
if(TIDEGATE_CUDA)
  install(TARGETS tidegate_cuda DESTINATION tidegate COMPONENT python)
endif()
