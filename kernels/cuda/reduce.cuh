#pragma once

// Sums along an axis, in an order that depends on the shape alone. The terms are computed as they are added.

#include <bit>

#include <tidegate/kernels/cuda/common.cuh>

namespace tidegate::kernels::cuda {

/// Terms [outer, length, inner] give sums [outer, inner].
struct SumShape {
  int outer, length, inner;
};

/// A longer run would leave most of the card idle, so it is cut into segments that a second pass adds.
constexpr int kTermsPerThread = 32;

struct SumSegments {
  int count, rows, columns;
};

/// A block sums some neighbouring columns of one segment into out[outer, segments, inner]. Its threads take
/// the rows in turn.
template <class Term>
__global__ void sum_segments(const SumShape shape, const SumSegments segments, const Term term, float* out) {
  const int thread = threadIdx.x, block = blockIdx.x, tiles = divide_up(shape.inner, segments.columns);
  const int column = block % tiles * segments.columns + thread % segments.columns;
  const int segment = block / tiles % segments.count, outer = block / tiles / segments.count;
  const int first = segment * segments.rows, end = lesser(first + segments.rows, shape.length);
  double sum = 0;
  if (column < shape.inner) {
#pragma unroll 8
    for (int row = first + thread / segments.columns; row < end; row += kThreads / segments.columns) {
      sum += term(outer, row, column);
    }
  }
  sum = sum_over_block(sum, segments.columns);
  if (thread < segments.columns && column < shape.inner) {
    out[(outer * segments.count + segment) * shape.inner + column] = static_cast<float>(sum);
  }
}

/// A thread per sum, for an axis that is too short to share out.
template <class Term>
__global__ void sum_short(const SumShape shape, const Term term, float* out) {
  for_own_elements(shape.outer * shape.inner, [&](int i) {
    double sum = 0;
    for (int row = 0; row < shape.length; ++row) sum += term(i / shape.inner, row, i % shape.inner);
    out[i] = static_cast<float>(sum);
  });
}

/// out[outer, column] = the sum over the rows of term(outer, row, column).
template <class Term>
void sum_terms(Recorder& graph, const SumShape& shape, const Term& term, void* out) {
  const Index sums = Index{shape.outer} * shape.inner;
  if (shape.length <= kTermsPerThread) {
    return graph.launch(sum_short<Term>, over_elements(graph, sums), shape, term, floats(out));
  }
  const int columns = std::bit_ceil<unsigned>(std::min(shape.inner, kWarp));
  const int rows = kTermsPerThread * kThreads / columns;
  const SumSegments segments{divide_up(shape.length, rows), rows, columns};
  const int parts = index_range(sums * segments.count);
  float* by_segment = segments.count == 1 ? floats(out) : graph.temporary<float>(parts);
  const dim3 blocks(shape.outer * segments.count * divide_up(shape.inner, columns));
  graph.launch(sum_segments<Term>, {blocks, kThreads, kBlockSumBytes}, shape, segments, term, by_segment);
  if (segments.count > 1) record(graph, Reduce{shape.outer, segments.count, shape.inner, by_segment, out});
}

}  // namespace tidegate::kernels::cuda
