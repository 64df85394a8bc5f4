#pragma once

// Calls that work on one row of a matrix at a time: softmax, LayerNorm and embedding.

#include <tidegate/kernels/calls/basic.hpp>

namespace tidegate::kernels {

struct Softmax {
  Index rows, width;
  const void* x;
  void* out;
};

struct SoftmaxBackward {
  Index rows, width;
  const void *out, *d_out;
  void* d_x;
};

inline constexpr double kLayerNormEpsilon = 1e-5;

/// What both passes of LayerNorm read.
struct LayerNormLayer {
  Index rows, width;
  const void* gain;  ///< [width]
  Mask mask;         ///< on x, over [rows, width]
  void* saved;       ///< written forward and read backward; null for inference
};

/// out = normalise(residual + x * mask) * gain + bias
struct LayerNormForward {
  LayerNormLayer layer;
  const void* x;
  const void* residual;  ///< optional
  const void* bias;
  void* out;
};

struct LayerNormBackward {
  LayerNormLayer layer;
  const void* d_out;
  void *d_x, *d_residual;  ///< optional
  void *d_gain, *d_bias;
  void* scratch;
};

struct EmbeddingLookup {
  Index count, rows, width;  ///< of slots[count] and table[rows, width]
  const void* slots;         ///< whole numbers, as reals
};

/// A slot outside the table gives zeros.
struct EmbeddingForward {
  EmbeddingLookup lookup;
  const void* table;
  void* out;  ///< [count, width]
};

struct EmbeddingBackward {
  EmbeddingLookup lookup;
  const void* d_out;
  void* d_table;
};

}  // namespace tidegate::kernels
