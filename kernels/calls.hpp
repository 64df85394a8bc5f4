#pragma once

// Every kernel call, as a plain struct. A `void*` points at reals of the back end's own type (float, or
// double in the oracle) in the back end's own memory. Matrices are row-major. Outputs are overwritten, never
// added to.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <variant>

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
  pinball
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

enum class BinaryOp { add, subtract, multiply, divide };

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
};

// ---- GRU ----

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

// ---- The end of a step ----

/// Adds elements [first, first + count) of every slice's gradients, in order, into the first slice's.
struct SumGradients {
  void* gradients;  ///< [slices, slice_stride]
  Index slices, slice_stride, first, count;
  double* squares;  ///< receives the sum of the squared sums
};

/// The partial sums that decide whether a step is taken, and how it is scaled.
struct StepTotals {
  const void *losses = nullptr, *weights = nullptr;  ///< one real per slice
  const double* squares = nullptr;                   ///< one per slice, from SumGradients
  Index slices = 0;
};

enum class Optimizer { sgd, adam, adamw };

struct UpdateRule {
  Optimizer optimizer = Optimizer::adam;
  double momentum = 0.9;  ///< SGD's momentum, or Adam's first beta
  double beta2 = 0.999;
  double epsilon = 1e-8;
  double weight_decay = 0;
  double clip_norm = 0;  ///< of the whole gradient; 0 for none
};

/// Divides by the total weight, clips and updates elements [first, first + count), in one pass.
struct Update {
  UpdateRule rule;
  StepTotals totals;
  const StepState* state;
  Index first, count;
  const void* gradients;
  void *parameters, *first_moment, *second_moment;
};

/// Advances the counters, and adds the step's loss to the running sums where there are totals.
struct EndStep {
  StepState* state;
  StepTotals totals;
};

/// A user's own operation on float buffers. Only the float CPU back ends run it.
struct HostCallback {
  std::function<void()> function;
};

using Call =
    std::variant<Fill, Copy, GatherWindows, Unary, UnaryBackward, Binary, Reduce, Dropout, PackMatrix, MatMul,
                 GruPack, GruForward, GruBackward, SumGradients, Update, EndStep, HostCallback>;

}  // namespace tidegate::kernels
