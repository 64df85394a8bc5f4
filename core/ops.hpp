#pragma once

// The operations on tensors. A negative axis counts from the end.

#include <functional>

#include <tidegate/core/program.hpp>
#include <tidegate/core/tensor.hpp>

namespace tidegate {

// ---- Element-wise ----

Tensor relu(const Tensor& x);
/// The exact form, with erf.
Tensor gelu(const Tensor& x);
Tensor sigmoid(const Tensor& x);
Tensor tanh(const Tensor& x);
Tensor exp(const Tensor& x);
Tensor log(const Tensor& x);
Tensor sqrt(const Tensor& x);
Tensor square(const Tensor& x);
Tensor abs(const Tensor& x);
/// x²/2 within ±delta, and straight lines beyond.
Tensor huber(const Tensor& x, double delta);
/// quantile * x above zero, (quantile - 1) * x below.
Tensor pinball(const Tensor& x, double quantile);

/// These broadcast as NumPy does.
Tensor operator+(const Tensor& left, const Tensor& right);
Tensor operator-(const Tensor& left, const Tensor& right);
Tensor operator*(const Tensor& left, const Tensor& right);
Tensor operator/(const Tensor& left, const Tensor& right);
Tensor operator*(double factor, const Tensor& x);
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
