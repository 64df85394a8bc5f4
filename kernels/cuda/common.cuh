#pragma once

// What every kernel builds on: the shared formulas, indices, shared memory and sums across threads.

#include <algorithm>
#include <cfloat>
#include <cmath>

#include <tidegate/kernels/cuda/record.hpp>

namespace tidegate::kernels::cuda {

/// For small functions that the host's launch code and the kernels share.
#define TIDEGATE_ANYWHERE __host__ __device__ __forceinline__

#define TIDEGATE_MATH TIDEGATE_ANYWHERE
#include <tidegate/kernels/detail/scalar_math.inc>
// The primitives come first.
#include <tidegate/kernels/detail/arithmetic.inc>
#undef TIDEGATE_MATH

constexpr int kWarp = 32;
/// The block size of every kernel that has no reason for another.
constexpr int kThreads = 256;

template <class T>
TIDEGATE_ANYWHERE constexpr T divide_up(T count, std::type_identity_t<T> part) {
  return (count + part - 1) / part;
}

template <class T>
TIDEGATE_ANYWHERE constexpr T lesser(T one, std::type_identity_t<T> other) {
  return one < other ? one : other;
}

TIDEGATE_ANYWHERE float* floats(void* data) { return static_cast<float*>(data); }
TIDEGATE_ANYWHERE const float* floats(const void* data) { return static_cast<const float*>(data); }

/// For 16-byte loads and stores, which need an address that is aligned to match.
__device__ __forceinline__ float4* quads(const void* data) {
  return static_cast<float4*>(__builtin_assume_aligned(data, sizeof(float4)));
}

/// sum + a · b, in four multiply-adds.
__device__ __forceinline__ float add_dot(float sum, const float4& a, const float4& b) {
  return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/// Kernels index with 32 bits, which saves registers and makes division several times cheaper.
inline int index_range(Index count) {
  // The margin keeps the indices of a last, partial block in range too.
  if (count <= INT32_MAX - (1 << 24)) return static_cast<int>(count);
  throw std::length_error(
      "A tensor has too many elements for the GPU. Lower the batch size or the lookback.");
}

// ---- Kernels that treat elements one by one ----

/// Enough blocks to fill the card, and no more: threads then take several elements each.
inline LaunchShape over_elements(const Recorder& graph, Index count) {
  return {dim3(std::clamp(divide_up(index_range(count), kThreads), 1, 8 * graph.device().multiprocessors())),
          kThreads};
}

template <class Body>
__device__ __forceinline__ void for_own_elements(Index count, Body body) {
  const int end = static_cast<int>(count), stride = gridDim.x * blockDim.x;
  for (int element = blockIdx.x * blockDim.x + threadIdx.x; element < end; element += stride) body(element);
}

// ---- Threads working together ----

extern __shared__ float4 shared_pool[];

/// The start of the block's shared memory, of the size that the launch asked for.
template <class T>
__device__ __forceinline__ T* shared_memory() {
  return reinterpret_cast<T*>(shared_pool);
}

/// The value of the lane whose number differs from this one's in `bits`. The whole warp must call it.
template <class T>
__device__ __forceinline__ T from_partner(T value, int bits) {
  return __shfl_xor_sync(0xffffffffU, value, bits);
}

/// Sums over the lanes that differ in the bits from `lowest` up to below `end`. Each of them gets the sum.
template <class T>
__device__ __forceinline__ T sum_over_lanes(T value, int lowest = 1, int end = kWarp) {
#pragma unroll
  for (int bit = lowest; bit < end; bit *= 2) value += from_partner(value, bit);
  return value;
}

/// The largest value of each run of `lanes` neighbouring lanes.
__device__ __forceinline__ float max_over_lanes(float value, int lanes = kWarp) {
#pragma unroll
  for (int bit = 1; bit < lanes; bit *= 2) value = fmaxf(value, from_partner(value, bit));
  return value;
}

constexpr size_t kBlockSumBytes = kThreads * sizeof(double);

/// Sums over the threads of a block of kThreads whose numbers are equal modulo `columns`, a power of two up
/// to kWarp. The first `columns` threads get the sums. Call it once, with kBlockSumBytes of shared memory.
__device__ __forceinline__ double sum_over_block(double value, int columns = 1) {
  double* by_thread = shared_memory<double>();
  const int thread = threadIdx.x;
  by_thread[thread] = sum_over_lanes(value, columns);
  __syncthreads();
  double sum = 0;
  if (thread < columns) {
    for (int other = thread; other < kThreads; other += kWarp) sum += by_thread[other];
  }
  return sum;
}

}  // namespace tidegate::kernels::cuda
