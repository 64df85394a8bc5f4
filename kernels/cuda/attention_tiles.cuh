#pragma once

// The pieces of multi-head attention: 32 x 32 tiles in shared memory, and their products, of which each of a
// block's 64 threads keeps a patch of 4 x 4 in registers.

#include <tidegate/kernels/cuda/common.cuh>

namespace tidegate::kernels::cuda::tiles {

constexpr int kSide = 32, kPatch = 4;
/// The threads form a square of this side. Those of one row are neighbouring lanes.
constexpr int kLanes = kSide / kPatch;
constexpr int kBlock = kLanes * kLanes;
/// Rows are read 16 bytes at a time, and this stride puts neighbouring rows in different banks.
constexpr int kStride = kSide + 4;
constexpr size_t kTileBytes = kSide * kStride * sizeof(float);

__device__ __forceinline__ float* shared_tile(int number) {
  return shared_memory<float>() + number * kSide * kStride;
}
__device__ __forceinline__ int lane_in_row() { return threadIdx.x % kLanes; }
__device__ __forceinline__ int patch_row(int i) { return threadIdx.x / kLanes + kLanes * i; }
__device__ __forceinline__ int patch_column(int j) { return lane_in_row() + kLanes * j; }

template <class Body>
__device__ __forceinline__ void for_patch(Body body) {
#pragma unroll
  for (int i = 0; i < kPatch; ++i) body(i);
}

/// Scores, or the like: the element (patch_row(i), patch_column(j)) of a tile.
struct Patch {
  float at[kPatch][kPatch];

  __device__ void store(float* tile) const {
    for_patch(
        [&](int i) { for_patch([&](int j) { tile[patch_row(i) * kStride + patch_column(j)] = at[i][j]; }); });
  }

  /// Adds left * rightᵀ.
  __device__ void add_products(const float* left, const float* right) {
#pragma unroll 2
    for (int k = 0; k < kSide / 4; ++k) {
      float4 rows[kPatch];
      for_patch([&](int i) { rows[i] = quads(left + patch_row(i) * kStride)[k]; });
      for_patch([&](int j) {
        const float4 column = quads(right + patch_column(j) * kStride)[k];
        for_patch([&](int i) { at[i][j] = add_dot(at[i][j], rows[i], column); });
      });
    }
  }
};

/// Vectors, or their gradients: four neighbouring columns of the row patch_row(i).
struct Strips {
  float4 row[kPatch];

  __device__ void scale(int i, float by) {
    row[i] = {row[i].x * by, row[i].y * by, row[i].z * by, row[i].w * by};
  }

  __device__ void store(float* tile) const {
    for_patch([&](int i) { quads(tile + patch_row(i) * kStride)[lane_in_row()] = row[i]; });
  }

  /// Adds weights * vectors.
  __device__ void add_products(const float* weights, const float* vectors) {
#pragma unroll 2
    for (int k = 0; k < kSide / 4; ++k) {
      float4 v[4];
      for_patch([&](int turn) { v[turn] = quads(vectors + (4 * k + turn) * kStride)[lane_in_row()]; });
      for_patch([&](int i) {
        const float4 weight = quads(weights + patch_row(i) * kStride)[k];
        row[i] = {add_dot(row[i].x, weight, {v[0].x, v[1].x, v[2].x, v[3].x}),
                  add_dot(row[i].y, weight, {v[0].y, v[1].y, v[2].y, v[3].y}),
                  add_dot(row[i].z, weight, {v[0].z, v[1].z, v[2].z, v[3].z}),
                  add_dot(row[i].w, weight, {v[0].w, v[1].w, v[2].w, v[3].w})};
      });
    }
  }
};

/// One head of one sequence, as a matrix [length, depth]. A chunk is kSide of its columns.
class HeadMatrix {
 public:
  __device__ HeadMatrix(const Heads& array, int length, int depth, int sequence, int head)
      : data_(floats(array.data) + array.offset + Index{sequence} * length * array.row_stride + head * depth),
        stride_(array.row_stride),
        length_(length),
        depth_(depth),
        in_quads_((reinterpret_cast<uintptr_t>(data_) / sizeof(float) | stride_ | depth) % 4 == 0) {}

  /// A tile's worth. Columns beyond the matrix are zero, and rows beyond it repeat the last.
  __device__ Strips load(int first_row, int chunk) const {
    const int column = own_column(chunk);
    const auto from = [&](int i) {
      return data_ + (lesser(first_row + patch_row(i), length_ - 1) * stride_ + column);
    };
    Strips loaded{};
    if (column >= depth_) return loaded;
    if (in_quads_) {
      for_patch([&](int i) { loaded.row[i] = *quads(from(i)); });
    } else {
      const auto element = [&](int i, int k) { return column + k < depth_ ? from(i)[k] : 0; };
      for_patch([&](int i) { loaded.row[i] = {*from(i), element(i, 1), element(i, 2), element(i, 3)}; });
    }
    return loaded;
  }

  __device__ void store(const Strips& strips, int first_row, int chunk) const {
    const int column = own_column(chunk);
    for_patch([&](int i) {
      if (first_row + patch_row(i) >= length_) return;
      float* to = data_ + ((first_row + patch_row(i)) * stride_ + column);
      const float values[] = {strips.row[i].x, strips.row[i].y, strips.row[i].z, strips.row[i].w};
      for_patch([&](int k) {
        if (column + k < depth_) to[k] = values[k];
      });
    });
  }

 private:
  __device__ static int own_column(int chunk) { return chunk * kSide + 4 * lane_in_row(); }

  float* data_;
  int stride_, length_, depth_;
  bool in_quads_;
};

/// Fills two tiles. Both are asked for before either is stored, so that their waits overlap.
__device__ __forceinline__ void load_tiles(const HeadMatrix& one, float* tile, const HeadMatrix& other,
                                           float* other_tile, int first_row, int chunk) {
  const Strips first = one.load(first_row, chunk), second = other.load(first_row, chunk);
  first.store(tile);
  second.store(other_tile);
}

/// Goes through the chunks of the depth, ending with `last`, whose tiles then stay in shared memory.
/// load(chunk) fills tiles, and use() reads them.
template <class Load, class Use>
__device__ __forceinline__ void for_chunks(int chunks, int last, Load load, Use use) {
  for (int turn = 1; turn <= chunks; ++turn) {
    __syncthreads();
    load(last + turn < chunks ? last + turn : last + turn - chunks);
    __syncthreads();
    use();
  }
}

}  // namespace tidegate::kernels::cuda::tiles
