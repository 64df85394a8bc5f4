# The loader is all that the library holds of CUDA.
target_sources(tidegate PRIVATE loader.cpp)
target_link_libraries(tidegate PRIVATE ${CMAKE_DL_LIBS})
set_property(SOURCE loader.cpp TARGET_DIRECTORY tidegate PROPERTY COMPILE_DEFINITIONS
  TIDEGATE_HAS_CUDA=$<BOOL:${TIDEGATE_CUDA}>
  TIDEGATE_CUDA_FOLDER="${TIDEGATE_CUDA_FOLDER}"
  TIDEGATE_INSTALL_PREFIX="${CMAKE_INSTALL_PREFIX}")
