#pragma once

// The operations on tensors. A negative axis counts from the end.

#include <functional>

#include <tidegate/core/program.hpp>
#include <tidegate/core/tensor.hpp>

namespace tidegate {

// ---- Element-wise ----

/// One of the kernels' functions of each element. Errors and export know it by `name`.
Tensor elementwise(const char* name, const Tensor& x, kernels::UnaryFunction function);

inline Tensor relu(const Tensor& x) { return elementwise("relu", x, {kernels::UnaryOp::relu}); }
/// The exact form, with erf.
inline Tensor gelu(const Tensor& x) { return elementwise("gelu", x, {kernels::UnaryOp::gelu}); }
inline Tensor sigmoid(const Tensor& x) { return elementwise("sigmoid", x, {kernels::UnaryOp::sigmoid}); }
inline Tensor tanh(const Tensor& x) { return elementwise("tanh", x, {kernels::UnaryOp::tanh}); }
inline Tensor exp(const Tensor& x) { return elementwise("exp", x, {kernels::UnaryOp::exp}); }
inline Tensor log(const Tensor& x) { return elementwise("log", x, {kernels::UnaryOp::log}); }
inline Tensor sqrt(const Tensor& x) { return elementwise("sqrt", x, {kernels::UnaryOp::sqrt}); }
inline Tensor square(const Tensor& x) { return elementwise("square", x, {kernels::UnaryOp::square}); }
inline Tensor abs(const Tensor& x) { return elementwise("abs", x, {kernels::UnaryOp::abs}); }
/// x²/2 within ±delta, and straight lines beyond.
inline Tensor huber(const Tensor& x, double delta) {
  return elementwise("huber", x, {kernels::UnaryOp::huber, delta});
}
/// quantile * x above zero, (quantile - 1) * x below.
inline Tensor pinball(const Tensor& x, double quantile) {
  return elementwise("pinball", x, {kernels::UnaryOp::pinball, quantile});
}

/// These broadcast as NumPy does.
Tensor operator+(const Tensor& left, const Tensor& right);
Tensor operator-(const Tensor& left, const Tensor& right);
Tensor operator*(const Tensor& left, const Tensor& right);
Tensor operator/(const Tensor& left, const Tensor& right);
inline Tensor operator*(double factor, const Tensor& x) {
  return elementwise("scale", x, {kernels::UnaryOp::scale, factor});
}
Tensor operator+(const Tensor& x, double addend);

/// In training, zeroes a share `rate` of the elements and scales the rest up; otherwise x itself.
Tensor dropout(const Tensor& x, double rate);

// ---- Reductions ----

Tensor sum(const Tensor& x);
Tensor mean(const Tensor& x);
/// These remove the axis.
Tensor sum(const Tensor& x, Index axis);
Tensor mean(const Tensor& x, Index axis);

// ---- Shapes ----

/// One size may be -1, for whatever is left.
Tensor reshape(const Tensor& x, Shape shape);
/// Swaps two axes.
Tensor transpose(const Tensor& x, Index first_axis, Index second_axis);
/// `count` positions of an axis from `first`, which counts from the end if negative.
Tensor slice(const Tensor& x, Index axis, Index first, Index count);
/// One position of an axis, with the axis removed.
Tensor select(const Tensor& x, Index axis, Index position);
Tensor concatenate(const std::vector<Tensor>& parts, Index axis);

// ---- Layers' arithmetic ----

enum class Activation { none, relu, gelu, sigmoid, tanh };

/// activation(x weightᵀ + bias) over the last axis; weight is [outputs, inputs] and the bias is optional.
Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias = {},
              Activation activation = Activation::none);

/// Over the last axis.
Tensor softmax(const Tensor& x);

/// Normalises residual + dropout(x) over the last axis, with an epsilon of 1e-5, then applies gain and bias.
Tensor layer_norm(const Tensor& x, const Tensor& gain, const Tensor& bias, const Tensor& residual = {},
                  double dropout = 0);

/// The rows of table[rows, width] that `slots` name by whole numbers, along a new last axis. A slot outside
/// the table gives zeros. Only the table has a gradient.
Tensor embedding(const Tensor& slots, const Tensor& table);

/// Convolves x[batch, steps, inputs] over time with weight[outputs, inputs, kernel], after `padding` zeros at
/// each end. The result is [batch, (steps + 2 padding - kernel) / stride + 1, outputs].
Tensor conv1d(const Tensor& x, const Tensor& weight, const Tensor& bias = {}, Index stride = 1,
              Index padding = 0, Activation activation = Activation::none);

/// One direction of a GRU layer, with PyTorch's shapes and its gate order r, z, n.
struct GruDirection {
  Tensor input_weight, hidden_weight, input_bias, hidden_bias;
};

/// Only the members that are used get computed.
struct GruOutput {
  Tensor states;  ///< [batch, steps, directions * hidden]
  Tensor last;    ///< [batch, directions * hidden]: forward after the last step, backward after the first
};

/// One fused layer over x[batch, steps, inputs]. A second direction runs backward in time. `initial` has the
/// shape of `last`. Recurrent dropout masks the state that enters the products, with one mask for all steps.
GruOutput gru(const Tensor& x, const std::vector<GruDirection>& directions, const Tensor& initial = {},
              double recurrent_dropout = 0);

// ---- Attention ----

struct AttentionOutput {
  Tensor context;
  /// For plots. A Program that does not read them spends nothing on them, and one whose loss depends on them
  /// is refused, since they have no gradient.
  Tensor weights;
};

/// With weights[batch, steps] = softmax(v · tanh(keys + query_term)), the context [batch, width] is the
/// weighted sum of states[batch, steps, width]. keys is [batch, steps, units], query_term [batch, units], and
/// v [units] or [1, units]. The tanh is never stored.
AttentionOutput additive_attention(const Tensor& states, const Tensor& keys, const Tensor& query_term,
                                   const Tensor& v);
/// The same, with keys = linear(states, key_weight, key_bias).
AttentionOutput additive_attention(const Tensor& states, const Tensor& query_term, const Tensor& key_weight,
                                   const Tensor& key_bias, const Tensor& v);

struct AttentionOptions {
  Index heads = 1;
  /// On the weights.
  double dropout = 0;
  /// Whether query i sees keys 0 to i alone.
  bool causal = false;
  /// Whether to return weights[batch, queries, keys]: before dropout, and averaged over the heads.
  bool with_weights = false;
};

/// softmax(q kᵀ / √depth) v for each head. q and the context are [batch, queries, heads * depth]; k and v are
/// [batch, keys, heads * depth]. Memory grows with the lengths, not with their product.
AttentionOutput attention(const Tensor& q, const Tensor& k, const Tensor& v,
                          const AttentionOptions& options = {});
/// The same, reading q, k and v in place from the thirds of packed[batch, steps, 3 * heads * depth].
AttentionOutput self_attention(const Tensor& packed, const AttentionOptions& options = {});

// ---- Data ----

struct WindowShape {
  /// A window starts this many rows after its row in the feed.
  Index row_offset, steps;
  Index first_column, columns;
};

/// [batch, steps, columns] cut from table[rows, width], with no gradient.
Tensor gather_windows(const Tensor& table, const IndexFeed& rows, const WindowShape& window);
/// The same, but each window ends in the `tail_steps` rows that start at its entry in `tails`.
Tensor gather_windows(const Tensor& table, const IndexFeed& rows, const WindowShape& window,
                      const IndexFeed& tails, Index tail_steps);

// ---- Your own ----

/// An operation given as two functions on whole arrays. It runs on the CPU alone, on one thread.
struct CustomOperation {
  using Arrays = std::span<const std::span<const float>>;

  std::string name;
  std::function<void(Arrays inputs, std::span<float> output)> forward;
  /// Overwrites the gradient of one input. Neither function may throw.
  std::function<void(Arrays inputs, std::span<const float> d_output, size_t input, std::span<float> d_input)>
      backward;
};

Tensor custom(const CustomOperation& operation, const std::vector<Tensor>& inputs, const Shape& output_shape);

}  // namespace tidegate
