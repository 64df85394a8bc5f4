foreach(folder IN ITEMS c onnx http mpi)
  add_subdirectory(${folder})
endforeach()
