#pragma once

// What all calls share, and the calls that move data, do element-wise arithmetic and multiply matrices.

#include <cstddef>
#include <cstdint>

namespace tidegate::kernels {

using Index = std::ptrdiff_t;

/// Whatever changes from one run to the next. It lives in back-end memory, so that calls never change.
struct StepState {
  uint32_t seed = 0;
  uint32_t step = 0;      ///< runs so far: the counter behind dropout
  uint32_t cursor = 0;    ///< the batch that index feeds serve next
  uint32_t updates = 0;   ///< optimiser steps taken
  uint32_t diverged = 0;  ///< optimiser steps skipped because something was not finite
  float learning_rate = 0;
  double loss_sum = 0;
  double weight_sum = 0;
};

/// A dropout mask that is computed from (seed, step, site, element) wherever it is needed, and never stored.
struct Mask {
  const StepState* state = nullptr;
  float rate = 0;
  uint32_t site = 0;
  Index first_element = 0;  ///< where this slice starts in the whole batch
};

// ---- Moving data ----

inline constexpr int kMaxRank = 4;

/// Element (i, j, k, l) is at data[offset + i * stride[0] + ...]; a stride of zero broadcasts.
struct Strided {
  void* data = nullptr;
  Index offset = 0;
  Index stride[kMaxRank] = {};
};

struct Fill {
  void* out;
  Index count;
  double value;
};

struct Copy {
  Index extent[kMaxRank];
  Strided from, to;
};

/// out[b, t, :] = table[rows[i] + row_offset + t, first_column...], with i = cursor * batch + first_window +
/// b. Where `tails` is given, the last `tail_steps` steps are read from row tails[i] onwards instead.
struct GatherWindows {
  const void* table;
  Index table_width, first_column, columns, row_offset, steps;
  const int32_t *rows, *tails;
  Index tail_steps;
  const StepState* state;
  Index batch, first_window, windows;
  void* out;
};

// ---- Element-wise arithmetic and reductions ----

enum class UnaryOp {
  identity,
  relu,
  gelu,
  sigmoid,
  tanh,
  exp,
  log,
  sqrt,
  square,
  abs,
  scale,
  huber,
  pinball,
  last = pinball
};

struct UnaryFunction {
  UnaryOp op = UnaryOp::identity;
  double constant = 0;  ///< the factor of `scale`, the delta of `huber`, the quantile of `pinball`
};

/// Whether the derivative is computed from the function's result rather than from its argument.
constexpr bool slope_reads_output(UnaryOp op) {
  return op == UnaryOp::identity || op == UnaryOp::relu || op == UnaryOp::sigmoid || op == UnaryOp::tanh ||
         op == UnaryOp::exp || op == UnaryOp::sqrt || op == UnaryOp::scale;
}

struct Unary {
  UnaryFunction function;
  Index count;
  const void* x;
  void* out;
};

struct UnaryBackward {
  UnaryFunction function;
  Index count;
  const void* at;  ///< the forward call's output or input: see slope_reads_output
  const void* d_out;
  void* d_x;
};

enum class BinaryOp { add, subtract, multiply, divide, last = divide };

/// `out` is dense, and may be a dense operand.
struct Binary {
  BinaryOp op;
  Index extent[kMaxRank];
  Strided left, right;
  void* out;
};

/// Sums x[outer, length, inner] over its middle axis.
struct Reduce {
  Index outer, length, inner;
  const void* x;
  void* out;
};

/// out = x * mask, which is also its own backward pass.
struct Dropout {
  Mask mask;
  Index count;
  const void* x;
  void* out;
};

// ---- Matrix products ----

struct Matrix {
  const void* data;
  Index row_stride, column_stride;  ///< one of them is 1
};

/// Rearranges the right operand of a MatMul once, for many products.
struct PackMatrix {
  Index depth, columns;
  Matrix matrix;
  void* packed;
};

/// out[rows, columns] = activation(left[rows, depth] * right[depth, columns] + bias[columns])
struct MatMul {
  Index rows, depth, columns;
  Matrix left, right;
  const void* packed_right;  ///< optional
  const void* bias;          ///< optional
  UnaryOp activation;
  void* out;
  void* scratch;
  /// Whether bfloat16 kernels may round the operands. Training makes up for that; a solved weight would not.
  bool may_round;
};

}  // namespace tidegate::kernels
