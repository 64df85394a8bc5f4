if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(oldest_gcc 16)
  if(CMAKE_CROSSCOMPILING)
    # Packaged cross compilers are a release behind.
    set(oldest_gcc 15)
  endif()
  if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS oldest_gcc)
    message(FATAL_ERROR "tidegate needs GCC ${oldest_gcc} or later, and ${CMAKE_CXX_COMPILER} is "
      "${CMAKE_CXX_COMPILER_VERSION}. Name a newer one in CXX, and use a new build folder.")
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
# There are no modules, and looking for them would preprocess every file twice.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Most of a file's time goes on the standard library, which this reads once for many files.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

if(NOT BUILD_SHARED_LIBS AND NOT CMAKE_CROSSCOMPILING)
  # CMake would pad the build's search path with empty entries, which load libraries from the working folder.
  set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")
if(TIDEGATE_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()
if(TIDEGATE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  if(TIDEGATE_SANITIZE STREQUAL quick)
    # These two take a third of the time to compile, and AddressSanitizer reports a null pointer's use anyway.
    list(APPEND sanitizers -fno-sanitize=null,alignment)
  endif()
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-O0;-g1>")
  add_link_options(${sanitizers})
endif()
