// Sums along an axis, in an order that depends on the shape alone.

#include <bit>

#include <tidegate/kernels/cuda/common.cuh>

namespace tidegate::kernels::cuda {
namespace {

/// A longer run would leave most of the card idle, so it is cut into segments that a second pass adds.
constexpr int kRowsPerThread = 32;

/// A block sums `columns` neighbouring columns of one segment; its threads take the rows in turn.
struct ReducePass {
  int length, inner, columns, segment_rows, segments;
  const float* x;  ///< [outer, length, inner]
  float* out;      ///< [outer, segments, inner]
};

__global__ void reduce(const ReducePass pass) {
  const int thread = threadIdx.x, block = blockIdx.x, tiles = divide_up(pass.inner, pass.columns);
  const int column = block % tiles * pass.columns + thread % pass.columns;
  const int segment = block / tiles % pass.segments, outer = block / tiles / pass.segments;
  const int first = segment * pass.segment_rows, end = lesser(first + pass.segment_rows, pass.length);
  double sum = 0;
  if (column < pass.inner) {
#pragma unroll 8
    for (int row = first + thread / pass.columns; row < end; row += kThreads / pass.columns) {
      sum += pass.x[(outer * pass.length + row) * pass.inner + column];
    }
  }
  sum = sum_over_block(sum, pass.columns);
  if (thread < pass.columns && column < pass.inner) {
    pass.out[(outer * pass.segments + segment) * pass.inner + column] = static_cast<float>(sum);
  }
}

/// A thread per sum, for an axis that is too short to share out.
__global__ void reduce_short(const Reduce call) {
  const int length = call.length, inner = call.inner;
  for_own_elements(call.outer * inner, [&](int i) {
    const float* x = floats(call.x) + i / inner * length * inner + i % inner;
    double sum = 0;
    for (int row = 0; row < length; ++row) sum += x[row * inner];
    floats(call.out)[i] = static_cast<float>(sum);
  });
}

}  // namespace

void record(Recorder& graph, const Reduce& call) {
  index_range(call.outer * call.length * call.inner);
  if (call.length <= kRowsPerThread) {
    return graph.launch(reduce_short, over_elements(graph, call.outer * call.inner), call);
  }
  ReducePass pass{.length = index_range(call.length), .inner = index_range(call.inner), .x = floats(call.x)};
  pass.columns = std::bit_ceil<unsigned>(std::min(pass.inner, kWarp));
  pass.segment_rows = kRowsPerThread * kThreads / pass.columns;
  pass.segments = divide_up(pass.length, pass.segment_rows);
  const Index sums = call.outer * pass.segments;
  pass.out = pass.segments == 1 ? floats(call.out) : graph.temporary<float>(sums * call.inner);
  graph.launch(reduce, {dim3(sums * divide_up(pass.inner, pass.columns)), kThreads, kBlockSumBytes}, pass);
  if (pass.segments > 1) record(graph, Reduce{call.outer, pass.segments, call.inner, pass.out, call.out});
}

}  // namespace tidegate::kernels::cuda
