# find_package, with an error that names the Debian package to install.
macro(tidegate_require name debian_package)
  find_package(${name} QUIET ${ARGN})
  if(NOT ${name}_FOUND)
    message(FATAL_ERROR "${name} was not found. Install ${debian_package}, or use ./run, which does.")
  endif()
endmacro()

tidegate_require(fmt libfmt-dev)
tidegate_require(nlohmann_json nlohmann-json3-dev)
tidegate_require(OpenMP "g++ (or libomp-dev for Clang)" COMPONENTS CXX)
tidegate_require(Eigen3 libeigen3-dev NO_MODULE)
tidegate_require(hwy libhwy-dev)
tidegate_require(yaml-cpp libyaml-cpp-dev)
