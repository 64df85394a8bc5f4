cmake_minimum_required(VERSION 4.4)
project(embedder LANGUAGES CXX)

add_subdirectory(${TIDEGATE_SOURCE} tidegate)

get_directory_property(folders DIRECTORY ${TIDEGATE_SOURCE} SUBDIRECTORIES)
list(FILTER folders INCLUDE REGEX "/(tools|python|bench|tests|custom_model)$")
if(folders OR CMAKE_BUILD_TYPE)
  message(FATAL_ERROR "tidegate added '${folders}' or set the build type '${CMAKE_BUILD_TYPE}'")
endif()

# An object library compiles against tidegate without building it a second time.
add_library(embedder OBJECT main.cpp)
target_link_libraries(embedder PRIVATE tidegate::tidegate)
set_target_properties(embedder PROPERTIES OPTIMIZE_DEPENDENCIES ON EXPORT_COMPILE_COMMANDS ON)
