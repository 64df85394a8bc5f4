target_sources(tidegate PRIVATE
  operation.cpp program.cpp tensor.cpp weights.cpp
  detail/arena_plan.cpp detail/graph.cpp detail/slice_lowering.cpp detail/strides.cpp
  ops/binary.cpp ops/custom.cpp ops/gather.cpp ops/gru.cpp ops/linear.cpp ops/reduce.cpp ops/shape.cpp ops/unary.cpp
  ops/attention.cpp ops/convolution.cpp ops/rowwise.cpp
  support/file_swap.cpp support/files.cpp support/size_limits.cpp support/text.cpp)
