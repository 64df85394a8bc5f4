#include <tidegate/core/operation.hpp>
#include <tidegate/core/ops.hpp>

namespace tidegate {
namespace {

using kernels::UnaryOp;

enum LinearInput { kOperand, kWeight, kBias };

UnaryOp unary_op(Activation activation) {
  switch (activation) {
    case Activation::none: break;
    case Activation::relu: return UnaryOp::relu;
    case Activation::gelu: return UnaryOp::gelu;
    case Activation::sigmoid: return UnaryOp::sigmoid;
    case Activation::tanh: return UnaryOp::tanh;
  }
  return UnaryOp::identity;
}

/// left[rows, ...] times the weight or its transpose, which is packed once per update.
kernels::MatMul times_weight(Lowering& op, const void* left, Index rows, bool transposed) {
  const Index outputs = op.input_shape(kWeight)[0], inputs = op.input_shape(kWeight)[1];
  const Index depth = transposed ? inputs : outputs, columns = transposed ? outputs : inputs;
  const kernels::Matrix right{op.input(kWeight), transposed ? 1 : inputs, transposed ? inputs : 1};
  const void* packed = op.packed({kWeight}, transposed,
                                 [&](void* to) { return kernels::PackMatrix{depth, columns, right, to}; });
  return {rows, depth, columns, {left, depth, 1}, right, packed};
}

}  // namespace

Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias, Activation activation) {
  expect(x.rank() >= 1 && weight.rank() == 2 && weight.size(1) == x.size(-1) &&
             (!bias || bias.shape() == Shape{weight.size(0)}),
         "linear", "x [..., inputs], weight [outputs, inputs] and bias [outputs]", {x, weight, bias});
  const UnaryOp function = unary_op(activation);
  // GELU's derivative needs the sums, which a fused product would not keep.
  if (!kernels::slope_reads_output(function)) return gelu(linear(x, weight, bias));
  const Index outputs = weight.size(0), inputs = weight.size(1);
  const bool is_trained = weight.node().needs_gradient;
  Shape shape = x.shape();
  shape.back() = outputs;

  const auto forward = [=](Lowering& op) {
    kernels::MatMul product =
        times_weight(op, op.input(kOperand), element_count(op.input_shape(kOperand)) / inputs, true);
    product.may_round = is_trained;
    product.bias = op.input(kBias);
    product.activation = function;
    product.out = op.output(0);
    op.emit_with_scratch(product);
  };
  const auto backward = [=](Lowering& op) {
    const Index rows = element_count(op.input_shape(kOperand)) / inputs;
    const void* d_sums = op.output_gradient(0);
    if (function != UnaryOp::identity) {
      void* through_activation = op.scratch(rows * outputs);
      op.emit(kernels::UnaryBackward{{function}, rows * outputs, op.output(0), d_sums, through_activation});
      d_sums = through_activation;
    }
    if (void* d_bias = op.input_gradient(kBias)) op.emit(kernels::Reduce{1, rows, outputs, d_sums, d_bias});
    if (void* d_weight = op.input_gradient(kWeight)) {
      op.emit_with_scratch(kernels::MatMul{.rows = outputs,
                                           .depth = rows,
                                           .columns = inputs,
                                           .left = {d_sums, 1, outputs},
                                           .right = {op.input(kOperand), inputs, 1},
                                           .out = d_weight,
                                           .may_round = true});
    }
    if (op.wants_gradient(kOperand)) {
      kernels::MatMul product = times_weight(op, d_sums, rows, false);
      product.may_round = is_trained;
      product.out = op.input_gradient(kOperand);
      op.emit_with_scratch(product);
    }
  };
  Operation operation{"linear", {x, weight, bias}, {shape}, forward, backward};
  operation.attributes = {{"activation", static_cast<int>(activation)}};
  if (x.rank() == 1) operation.keeps_rows_apart = false;
  return apply(std::move(operation))[0];
}

}  // namespace tidegate
