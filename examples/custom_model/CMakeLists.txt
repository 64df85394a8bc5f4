cmake_minimum_required(VERSION 4.4)
project(custom_model LANGUAGES CXX)

# The target is already there in a build that has tidegate as a subdirectory.
if(NOT TARGET tidegate::tidegate)
  find_package(tidegate REQUIRED)
endif()

add_executable(custom_model main.cpp)
target_link_libraries(custom_model PRIVATE tidegate::tidegate)
