#include <tidegate/core/operation.hpp>
#include <tidegate/core/ops.hpp>

namespace tidegate {

Tensor elementwise(const char* name, const Tensor& x, kernels::UnaryFunction function) {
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
