tidegate_require(CLI11 libcli11-dev)

add_library(commands STATIC command_line.cpp commands.cpp fit_suggestion.cpp inspect.cpp progress.cpp tables.cpp)
target_sources(commands PRIVATE search_command.cpp search_progress.cpp)
target_link_libraries(commands PRIVATE tidegate_mpi_loader)
target_link_libraries(commands PUBLIC tidegate PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(commands PRIVATE TIDEGATE_VERSION="${PROJECT_VERSION}")

add_executable(tidegate_tool tidegate_main.cpp)
set_target_properties(tidegate_tool PROPERTIES OUTPUT_NAME tidegate)
add_executable(fit fit_main.cpp)
foreach(tool IN ITEMS tidegate_tool fit)
  target_link_libraries(${tool} PRIVATE commands)
endforeach()
