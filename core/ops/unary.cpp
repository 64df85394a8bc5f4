#include <tidegate/core/operation.hpp>
#include <tidegate/core/ops.hpp>

namespace tidegate {
namespace {

using kernels::UnaryOp;

Tensor unary(const char* name, const Tensor& x, kernels::UnaryFunction function) {
  const auto forward = [=](Lowering& op) {
    op.emit(kernels::Unary{function, element_count(op.input_shape(0)), op.input(0), op.output(0)});
  };
  const auto backward = [=](Lowering& op) {
    const void* at = kernels::slope_reads_output(function.op) ? op.output(0) : op.input(0);
    op.emit(kernels::UnaryBackward{function, element_count(op.input_shape(0)), at, op.output_gradient(0),
                                   op.input_gradient(0)});
  };
  return apply({name, {x}, {x.shape()}, forward, backward}, {{"constant", function.constant}})[0];
}

}  // namespace

Tensor relu(const Tensor& x) { return unary("relu", x, {UnaryOp::relu}); }
Tensor gelu(const Tensor& x) { return unary("gelu", x, {UnaryOp::gelu}); }
Tensor sigmoid(const Tensor& x) { return unary("sigmoid", x, {UnaryOp::sigmoid}); }
Tensor tanh(const Tensor& x) { return unary("tanh", x, {UnaryOp::tanh}); }
Tensor exp(const Tensor& x) { return unary("exp", x, {UnaryOp::exp}); }
Tensor log(const Tensor& x) { return unary("log", x, {UnaryOp::log}); }
Tensor sqrt(const Tensor& x) { return unary("sqrt", x, {UnaryOp::sqrt}); }
Tensor square(const Tensor& x) { return unary("square", x, {UnaryOp::square}); }
Tensor abs(const Tensor& x) { return unary("abs", x, {UnaryOp::abs}); }
Tensor huber(const Tensor& x, double delta) { return unary("huber", x, {UnaryOp::huber, delta}); }
Tensor pinball(const Tensor& x, double quantile) { return unary("pinball", x, {UnaryOp::pinball, quantile}); }
Tensor operator*(double factor, const Tensor& x) { return unary("scale", x, {UnaryOp::scale, factor}); }

Tensor dropout(const Tensor& x, double rate) {
  expect_dropout_rate("dropout", rate);
  if (rate == 0) return x;
  const auto call = [=](Lowering& op) {
    const Index count = element_count(op.input_shape(0));
    return kernels::Dropout{op.mask(rate, count), count};
  };
  const auto forward = [=](Lowering& op) {
    const kernels::Dropout drop = call(op);
    if (drop.mask.rate == 0) return op.pass_value();
    op.emit(kernels::Dropout{drop.mask, drop.count, op.input(0), op.output(0)});
  };
  const auto backward = [=](Lowering& op) {
    const kernels::Dropout drop = call(op);
    if (drop.mask.rate == 0) return op.pass_gradient(0);
    op.emit(kernels::Dropout{drop.mask, drop.count, op.output_gradient(0), op.input_gradient(0)});
  };
  return apply({"dropout", {x}, {x.shape()}, forward, backward})[0];
}

}  // namespace tidegate
