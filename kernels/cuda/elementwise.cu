// Data movement, element-wise arithmetic and sums.

#include <tidegate/kernels/cuda/reduce.cuh>

namespace tidegate::kernels::cuda {
namespace {

TIDEGATE_ANYWHERE Index count_of(const Index (&extent)[kMaxRank]) {
  return extent[0] * extent[1] * extent[2] * extent[3];
}

/// The position of the n-th element in row-major order.
struct Coordinates {
  __device__ Coordinates(const Index (&extent)[kMaxRank], unsigned element) {
#pragma unroll
    for (int axis = kMaxRank - 1; axis >= 0; --axis) {
      const auto length = static_cast<unsigned>(extent[axis]);
      // Most calls have one or two axes: the others cost no division.
      const unsigned rest = element < length ? 0 : element / length;
      along[axis] = element - rest * length;
      element = rest;
    }
  }

  __device__ float& in(const Strided& array) const {
    Index offset = array.offset;
#pragma unroll
    for (int axis = 0; axis < kMaxRank; ++axis) offset += along[axis] * array.stride[axis];
    return floats(array.data)[offset];
  }

  unsigned along[kMaxRank];
};

__global__ void fill(const Fill call) {
  for_own_elements(call.count, [&](int i) { floats(call.out)[i] = static_cast<float>(call.value); });
}

__global__ void copy(const Copy call) {
  for_own_elements(count_of(call.extent), [&](int i) {
    const Coordinates element(call.extent, i);
    element.in(call.to) = element.in(call.from);
  });
}

__global__ void gather_windows(const GatherWindows call) {
  const Index first = call.state->cursor * call.batch + call.first_window;
  const Index tail_start = call.steps - call.tail_steps;
  const Index extent[kMaxRank] = {1, call.windows, call.steps, call.columns};
  for_own_elements(count_of(extent), [&](int i) {
    const Coordinates element(extent, i);
    const Index window = first + element.along[1], step = element.along[2];
    const Index row = call.tails != nullptr && step >= tail_start
                          ? call.tails[window] + step - tail_start
                          : call.rows[window] + call.row_offset + step;
    floats(call.out)[i] = floats(call.table)[row * call.table_width + call.first_column + element.along[3]];
  });
}

__global__ void unary(const Unary call) {
  const auto constant = static_cast<float>(call.function.constant);
  for_own_elements(call.count, [&](int i) {
    floats(call.out)[i] = unary_value(call.function.op, constant, floats(call.x)[i]);
  });
}

__global__ void unary_backward(const UnaryBackward call) {
  const auto constant = static_cast<float>(call.function.constant);
  for_own_elements(call.count, [&](int i) {
    floats(call.d_x)[i] = floats(call.d_out)[i] * unary_slope(call.function.op, constant, floats(call.at)[i]);
  });
}

__global__ void binary(const Binary call) {
  for_own_elements(count_of(call.extent), [&](int i) {
    const Coordinates element(call.extent, i);
    floats(call.out)[i] = binary_value(call.op, element.in(call.left), element.in(call.right));
  });
}

__global__ void dropout(const Dropout call) {
  const MaskStream stream = open_mask(call.mask);
  for_own_elements(call.count,
                   [&](int i) { floats(call.out)[i] = floats(call.x)[i] * mask_factor<float>(stream, i); });
}

struct Element {
  __device__ float operator()(int outer, int row, int column) const {
    return x[(outer * length + row) * inner + column];
  }

  const float* x;
  int length, inner;
};

}  // namespace

void require_kernels_for_card() {
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(fill)),
        "loading kernels, which CMAKE_CUDA_ARCHITECTURES must build for this card");
}

void record(Recorder& graph, const Fill& call) { graph.launch(fill, over_elements(graph, call.count), call); }

void record(Recorder& graph, const Copy& call) {
  graph.launch(copy, over_elements(graph, count_of(call.extent)), call);
}

void record(Recorder& graph, const GatherWindows& call) {
  graph.launch(gather_windows, over_elements(graph, call.windows * call.steps * call.columns), call);
}

void record(Recorder& graph, const Unary& call) {
  graph.launch(unary, over_elements(graph, call.count), call);
}

void record(Recorder& graph, const UnaryBackward& call) {
  graph.launch(unary_backward, over_elements(graph, call.count), call);
}

void record(Recorder& graph, const Binary& call) {
  graph.launch(binary, over_elements(graph, count_of(call.extent)), call);
}

void record(Recorder& graph, const Dropout& call) {
  graph.launch(dropout, over_elements(graph, call.count), call);
}

void record(Recorder& graph, const Reduce& call) {
  index_range(call.outer * call.length * call.inner);
  const int length = index_range(call.length), inner = index_range(call.inner);
  sum_terms(graph, {index_range(call.outer), length, inner}, Element{floats(call.x), length, inner},
            call.out);
}

}  // namespace tidegate::kernels::cuda
