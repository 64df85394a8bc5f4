tidegate_require(CLI11 libcli11-dev)

add_library(commands STATIC command_line.cpp commands.cpp console.cpp fit_suggestion.cpp heap.cpp inspect.cpp
  modules.cpp progress.cpp search_command.cpp search_progress.cpp tables.cpp)
target_link_libraries(commands PUBLIC tidegate PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(commands PRIVATE TIDEGATE_VERSION="${PROJECT_VERSION}")
# The work is all in the library, and this takes a third off the time to compile.
target_compile_options(commands PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${TIDEGATE_SANITIZE}>>>:-O1>)

add_executable(tidegate_tool tidegate_main.cpp)
set_target_properties(tidegate_tool PROPERTIES OUTPUT_NAME tidegate)
add_executable(fit fit_main.cpp)
foreach(tool IN ITEMS tidegate_tool fit)
  target_link_libraries(${tool} PRIVATE commands)
endforeach()

# A command whose libraries are optional, as a module that the tool loads on demand.
function(tidegate_add_command_module command library)
  if(NOT TARGET ${library})
    return()
  endif()
  add_library(tidegate_${command} MODULE ${command}_module.cpp)
  target_link_libraries(tidegate_${command} PRIVATE ${library} fmt::fmt)
  target_compile_options(tidegate_${command} PRIVATE -O0)
  target_link_options(tidegate_${command} PRIVATE LINKER:--exclude-libs,ALL)
  file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_PREFIX}/${TIDEGATE_MODULE_FOLDER} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(tidegate_${command} PROPERTIES INSTALL_RPATH $ORIGIN/${to_libraries}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${TIDEGATE_MODULE_FOLDER})
  add_dependencies(tidegate_tool tidegate_${command})
  if(TIDEGATE_INSTALL)
    install(TARGETS tidegate_${command} LIBRARY DESTINATION ${TIDEGATE_MODULE_FOLDER})
  endif()
endfunction()

tidegate_add_command_module(export tidegate_onnx)
tidegate_add_command_module(serve tidegate_http)
if(TARGET tidegate_mpi)
  add_dependencies(tidegate_tool tidegate_mpi)
endif()
