#pragma once

// Every kernel call, as a plain struct. A `void*` points at reals of the back end's own type (float, or
// double in the oracle) in the back end's own memory. Matrices are row-major. Outputs are overwritten, never
// added to.

#include <functional>
#include <variant>

#include <tidegate/kernels/calls/attention.hpp>
#include <tidegate/kernels/calls/basic.hpp>
#include <tidegate/kernels/calls/gru.hpp>
#include <tidegate/kernels/calls/rowwise.hpp>
#include <tidegate/kernels/calls/step.hpp>

namespace tidegate::kernels {

/// A user's own operation on float buffers. Only the float CPU back ends run it.
struct HostCallback {
  std::function<void()> function;
};

using Call = std::variant<Fill, Copy, GatherWindows, Unary, UnaryBackward, Binary, Reduce, Dropout,
                          PackMatrix, MatMul, GruPack, GruForward, GruBackward, Softmax, SoftmaxBackward,
                          LayerNormForward, LayerNormBackward, EmbeddingForward, EmbeddingBackward,
                          AdditiveForward, AdditiveBackward, AttentionForward, AttentionBackward,
                          AttentionWeights, SumGradients, Update, EndStep, HostCallback>;

}  // namespace tidegate::kernels
