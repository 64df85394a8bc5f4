#pragma once

// One warp's work on one row. A lane takes every 32nd element, so that a result may overwrite its input.

#include <tidegate/kernels/cuda/common.cuh>

namespace tidegate::kernels::cuda {

template <class Body>
__device__ __forceinline__ void for_lane_columns(int width, Body body) {
#pragma unroll 4
  for (int column = threadIdx.x % kWarp; column < width; column += kWarp) body(column);
}

template <class Term>
__device__ __forceinline__ float sum_over_row(int width, Term term) {
  float sum = 0;
  for_lane_columns(width, [&](int column) { sum += term(column); });
  return sum_over_lanes(sum);
}

__device__ __forceinline__ void softmax_row(const float* x, int width, float* out) {
  float largest = -INFINITY;
  for_lane_columns(width, [&](int i) { largest = fmaxf(largest, x[i]); });
  largest = max_over_lanes(largest);
  const float sum = sum_over_row(width, [&](int i) { return exp(x[i] - largest); });
  for_lane_columns(width, [&](int i) { out[i] = exp(x[i] - largest) / sum; });
}

__device__ __forceinline__ void softmax_row_backward(const float* out, const float* d_out, int width,
                                                     float* d_x) {
  const float expected = sum_over_row(width, [&](int i) { return out[i] * d_out[i]; });
  for_lane_columns(width, [&](int i) { d_x[i] = softmax_gradient(out[i], d_out[i], expected); });
}

}  // namespace tidegate::kernels::cuda
