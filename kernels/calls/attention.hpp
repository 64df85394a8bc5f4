#pragma once

#include <tidegate/kernels/calls/basic.hpp>

namespace tidegate::kernels {

// ---- Additive attention ----

struct AdditiveShape {
  Index batch, steps, width, units;
};

/// What both passes read. Each computes tanh(keys + query) anew, so that it is never stored.
struct AdditiveLayer {
  AdditiveShape shape;
  const void* states;        ///< [batch, steps, width]
  const void* keys;          ///< [batch, steps, units]
  const void* query;         ///< [batch, units]
  const void* score_weight;  ///< [units]
  void* weights;             ///< [batch, steps]: written forward and read backward; never null
};

/// weights = softmax(score_weight · tanh(keys + query)), and context = Σ weights * states.
struct AdditiveForward {
  AdditiveLayer layer;
  void* context;  ///< [batch, width]
};

struct AdditiveBackward {
  AdditiveLayer layer;
  const void* d_context;
  void *d_states, *d_keys, *d_query, *d_score_weight;
  void* scratch;
};

// ---- Multi-head attention ----

struct AttentionShape {
  Index batch, queries, keys, heads, depth;
  bool causal;  ///< query i sees keys 0 to i alone
};

/// [batch, length, heads * depth], which may be some columns of a wider array: element (b, t, h, i) is at
/// data[offset + (b * length + t) * row_stride + h * depth + i].
struct Heads {
  void* data;
  Index offset, row_stride;
};

/// What both passes read. The backward pass computes the weights anew, so that they are never stored.
struct AttentionLayer {
  AttentionShape shape;
  Heads q, k, v;
  Mask mask;    ///< on the weights, over [batch, heads, queries, keys]
  void* saved;  ///< written forward and read backward; null for inference
};

/// out = (softmax(q kᵀ / √depth) * mask) v, for each head.
struct AttentionForward {
  AttentionLayer layer;
  void* out;  ///< [batch, queries, heads * depth]
  void* scratch;
};

struct AttentionBackward {
  AttentionLayer layer;
  const void *out, *d_out;
  Heads d_q, d_k, d_v;
  void* scratch;
};

/// The mean over the heads of softmax(q kᵀ / √depth).
struct AttentionWeights {
  AttentionShape shape;
  Heads q, k;
  void* out;  ///< [batch, queries, keys]
  void* scratch;
};

}  // namespace tidegate::kernels
