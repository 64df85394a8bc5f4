#pragma once

#include <tidegate/kernels/calls/basic.hpp>

namespace tidegate::kernels {

struct GruShape {
  Index batch, steps, inputs, hidden, directions;
};

/// One direction's weights or their gradients, in PyTorch's layout: gates r, z, n along the rows.
struct GruWeights {
  void* input;        ///< [3 hidden, inputs]
  void* hidden;       ///< [3 hidden, hidden]
  void* input_bias;   ///< [3 hidden]
  void* hidden_bias;  ///< [3 hidden]
};

/// Rearranges one direction's weights, once per update.
struct GruPack {
  GruShape shape;
  GruWeights weights;
  bool for_backward;
  void* packed;
};

/// What both passes of a GRU layer read.
struct GruLayer {
  GruShape shape;
  GruWeights weights[2];
  const void* packed[2];
  const void* x;  ///< [batch, steps, inputs]
  Mask mask;      ///< recurrent dropout, over [batch, directions * hidden]
  void* saved;    ///< written forward and read backward; null for inference
};

struct GruForward {
  GruLayer layer;
  const void* initial;  ///< optional, [batch, directions * hidden]
  void* states;         ///< optional, [batch, steps, directions * hidden]
  void* last;           ///< optional, [batch, directions * hidden]: each direction's final state
  void* scratch;
};

struct GruBackward {
  GruLayer layer;
  const void *d_states, *d_last;  ///< either may be null
  void *d_x, *d_initial;          ///< optional
  GruWeights d_weights[2];
  void* scratch;
};

}  // namespace tidegate::kernels
