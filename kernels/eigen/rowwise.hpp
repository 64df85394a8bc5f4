#pragma once

// Softmax, LayerNorm and embedding.

#include <tidegate/kernels/eigen/common.hpp>

namespace tidegate::kernels::eigen {

/// Row `index` of a dense matrix, for element-wise arithmetic.
template <class T>
Eigen::Map<Eigen::Array<T, 1, Eigen::Dynamic>> row_at(const void* data, Index index, Index width) {
  return {const_cast<T*>(as<T>(data)) + index * width, width};
}

/// `out` may be `x`.
template <class T>
void softmax_row(const T* x, Index width, T* out) {
  const T largest = row_at<T>(x, 0, width).maxCoeff();
  for (Index i = 0; i < width; ++i) out[i] = exp(x[i] - largest);
  auto weights = row_at<T>(out, 0, width);
  weights /= weights.sum();
}

/// `d_x` may be `d_out`.
template <class T>
void softmax_row_backward(const T* out, const T* d_out, Index width, T* d_x) {
  const T expected = (row_at<T>(out, 0, width) * row_at<T>(d_out, 0, width)).sum();
  for (Index i = 0; i < width; ++i) d_x[i] = softmax_gradient(out[i], d_out[i], expected);
}

template <class T>
void run(const Softmax& call) {
  for (Index at = 0; at < call.rows * call.width; at += call.width) {
    softmax_row(as<T>(call.x) + at, call.width, as<T>(call.out) + at);
  }
}

template <class T>
void run(const SoftmaxBackward& call) {
  for (Index at = 0; at < call.rows * call.width; at += call.width) {
    softmax_row_backward(as<T>(call.out) + at, as<T>(call.d_out) + at, call.width, as<T>(call.d_x) + at);
  }
}

/// LayerNorm saves the normalised rows, and after them each row's inverse deviation.
inline Workspace workspace(const LayerNormForward& call) {
  return {.saved = call.layer.rows * (call.layer.width + 1)};
}

template <class T>
void run(const LayerNormForward& call) {
  const auto& [rows, width, gain, mask, saved] = call.layer;
  const MaskStream stream = open_mask(mask);
  for (Index row = 0; row < rows; ++row) {
    const auto x = row_at<T>(call.x, row, width);
    auto out = row_at<T>(call.out, row, width);
    for (Index i = 0; i < width; ++i) out[i] = x[i] * mask_factor<T>(stream, row * width + i);
    if (call.residual != nullptr) out += row_at<T>(call.residual, row, width);
    out -= out.mean();
    const T inverse = inverse_deviation(out.square().mean());
    out *= inverse;
    if (saved != nullptr) {
      row_at<T>(saved, row, width) = out;
      as<T>(saved)[rows * width + row] = inverse;
    }
    out = out * row_at<T>(gain, 0, width) + row_at<T>(call.bias, 0, width);
  }
}

template <class T>
void run(const LayerNormBackward& call) {
  const auto& [rows, width, gain, mask, saved] = call.layer;
  const MaskStream stream = open_mask(mask);
  auto d_gain = row_at<T>(call.d_gain, 0, width), d_bias = row_at<T>(call.d_bias, 0, width);
  d_gain.setZero();
  d_bias.setZero();
  for (Index row = 0; row < rows; ++row) {
    const auto normal = row_at<T>(saved, row, width), d_out = row_at<T>(call.d_out, row, width);
    d_gain += d_out * normal;
    d_bias += d_out;
    const auto d_normal = d_out * row_at<T>(gain, 0, width);
    const T mean = d_normal.mean(), mean_product = (d_normal * normal).mean();
    const T inverse = as<T>(saved)[rows * width + row];
    for (Index i = 0, at = row * width; i < width; ++i, ++at) {
      const T d_sum = layer_norm_gradient<T>(normal[i], d_normal[i], mean, mean_product, inverse);
      if (call.d_residual != nullptr) as<T>(call.d_residual)[at] = d_sum;
      if (call.d_x != nullptr) as<T>(call.d_x)[at] = d_sum * mask_factor<T>(stream, at);
    }
  }
}

template <class T>
void run(const EmbeddingForward& call) {
  const auto [count, rows, width, slots] = call.lookup;
  for (Index i = 0; i < count; ++i) {
    const Index row = embedding_row(as<T>(slots)[i], rows);
    if (row >= 0) {
      row_at<T>(call.out, i, width) = row_at<T>(call.table, row, width);
    } else {
      row_at<T>(call.out, i, width).setZero();
    }
  }
}

template <class T>
void run(const EmbeddingBackward& call) {
  const auto [count, rows, width, slots] = call.lookup;
  view<T>(call.d_table, rows, width).setZero();
  for (Index i = 0; i < count; ++i) {
    const Index row = embedding_row(as<T>(slots)[i], rows);
    if (row >= 0) row_at<T>(call.d_table, row, width) += row_at<T>(call.d_out, i, width);
  }
}

}  // namespace tidegate::kernels::eigen
