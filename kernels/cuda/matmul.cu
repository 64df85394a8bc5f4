// Matrix products. Large ones go to cuBLAS; a small one is a single launch, with its bias and activation.

#include <tidegate/kernels/cuda/common.cuh>

namespace tidegate::kernels::cuda {
namespace {

constexpr Index kSmallDepth = 256, kSmallMultiplyAdds = Index{1} << 22;

/// A block makes kTile x kTile outputs, one per thread.
constexpr int kTile = 16, kTileDepth = 64;
/// Rows are read 16 bytes at a time, and this stride puts neighbouring rows in different banks.
constexpr int kTileStride = kTileDepth + 4;
static_assert(kTile * kTile == kThreads);

__device__ float finish(const MatMul& call, float sum, int column) {
  return unary_value(call.activation, 0.0F, call.bias != nullptr ? sum + floats(call.bias)[column] : sum);
}

/// tile[i][k] = matrix[first_row + i][first_column + k], or zero beyond the matrix.
__device__ void load_tile(float* tile, const Matrix& matrix, int rows, int columns, int first_row,
                          int first_column) {
  const bool along_rows = matrix.column_stride == 1;
#pragma unroll
  for (int round = 0; round < kTile * kTileDepth / kThreads; ++round) {
    // Neighbouring threads take neighbouring addresses, whichever way the matrix lies.
    const int element = round * kThreads + threadIdx.x;
    const int i = along_rows ? element / kTileDepth : element % kTile;
    const int k = along_rows ? element % kTileDepth : element / kTile;
    const int row = first_row + i, column = first_column + k;
    tile[i * kTileStride + k] =
        row < rows && column < columns
            ? floats(matrix.data)[row * matrix.row_stride + column * matrix.column_stride]
            : 0;
  }
}

__global__ void small_product(const MatMul call) {
  float* left = shared_memory<float>();
  float* right = left + kTile * kTileStride;
  const Matrix right_transposed{call.right.data, call.right.column_stride, call.right.row_stride};
  const int tiles_across = divide_up<int>(call.columns, kTile);
  const int first_row = blockIdx.x / tiles_across * kTile, first_column = blockIdx.x % tiles_across * kTile;
  const int own_row = threadIdx.x / kTile, own_column = threadIdx.x % kTile;

  float sum = 0;
  for (int first = 0; first < call.depth; first += kTileDepth) {
    if (first > 0) __syncthreads();
    load_tile(left, call.left, call.rows, call.depth, first_row, first);
    load_tile(right, right_transposed, call.columns, call.depth, first_column, first);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kTileDepth / 4; ++k) {
      sum = add_dot(sum, quads(left + own_row * kTileStride)[k], quads(right + own_column * kTileStride)[k]);
    }
  }
  const int row = first_row + own_row, column = first_column + own_column;
  if (row < call.rows && column < call.columns) {
    floats(call.out)[row * call.columns + column] = finish(call, sum, column);
  }
}

__global__ void finish_product(const MatMul call) {
  const int columns = call.columns;
  for_own_elements(call.rows * columns,
                   [&](int i) { floats(call.out)[i] = finish(call, floats(call.out)[i], i % columns); });
}

}  // namespace

void record(Recorder& graph, const MatMul& call) {
  if (call.depth <= kSmallDepth && call.rows * call.depth * call.columns <= kSmallMultiplyAdds) {
    const dim3 tiles(divide_up(call.rows, kTile) * divide_up(call.columns, kTile));
    return graph.launch(small_product, {tiles, kThreads, 2 * kTile * kTileStride * sizeof(float)}, call);
  }
  graph.multiply({call.rows, call.depth, call.columns, call.left, call.right, call.out});
  if (call.bias != nullptr || call.activation != UnaryOp::identity) {
    graph.launch(finish_product, over_elements(graph, call.rows * call.columns), call);
  }
}

}  // namespace tidegate::kernels::cuda
