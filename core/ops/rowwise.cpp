#include <tidegate/core/operation.hpp>
#include <tidegate/core/ops.hpp>

namespace tidegate {
namespace {

Index rows_of(const Shape& shape) { return element_count(shape) / shape.back(); }

/// An operation along the last axis mixes batch rows if that is the only axis.
Tensor apply_to_rows(Operation operation) {
  if (operation.inputs[0].rank() == 1) operation.keeps_rows_apart = false;
  return apply(std::move(operation))[0];
}

}  // namespace

Tensor softmax(const Tensor& x) {
  expect(x.rank() >= 1, "softmax", "at least one axis", {x});
  const Index width = x.size(-1);
  const auto forward = [=](Lowering& op) {
    op.emit(kernels::Softmax{rows_of(op.input_shape(0)), width, op.input(0), op.output(0)});
  };
  const auto backward = [=](Lowering& op) {
    op.emit(kernels::SoftmaxBackward{rows_of(op.input_shape(0)), width, op.output(0), op.output_gradient(0),
                                     op.input_gradient(0)});
  };
  return apply_to_rows({"softmax", {x}, {x.shape()}, forward, backward});
}

Tensor layer_norm(const Tensor& x, const Tensor& gain, const Tensor& bias, const Tensor& residual,
                  double dropout) {
  enum Input { kX, kResidual, kGain, kBias };
  expect(x.rank() >= 1 && gain.shape() == Shape{x.size(-1)} && bias.shape() == gain.shape() &&
             (!residual || residual.shape() == x.shape()),
         "layer_norm", "x [..., width], gain [width], bias [width] and a residual like x",
         {x, gain, bias, residual});
  expect_dropout_rate("layer_norm", dropout);
  const auto describe_layer = [=](Lowering& op) {
    const Shape shape = op.input_shape(kX);
    kernels::LayerNormLayer layer{rows_of(shape), shape.back(), op.input(kGain),
                                  op.mask(dropout, element_count(shape))};
    layer.saved = op.saved(op.backend().workspace(kernels::LayerNormForward{layer}).saved);
    return layer;
  };
  const auto forward = [=](Lowering& op) {
    op.emit(kernels::LayerNormForward{describe_layer(op), op.input(kX), op.input(kResidual), op.input(kBias),
                                      op.output(0)});
  };
  const auto backward = [=](Lowering& op) {
    op.emit_with_scratch(kernels::LayerNormBackward{
        describe_layer(op), op.output_gradient(0), op.input_gradient(kX), op.input_gradient(kResidual),
        op.input_gradient_or_scratch(kGain), op.input_gradient_or_scratch(kBias)});
  };
  return apply_to_rows({"layer_norm", {x, residual, gain, bias}, {x.shape()}, forward, backward, 2});
}

Tensor embedding(const Tensor& slots, const Tensor& table) {
  enum Input { kSlots, kTable };
  expect(slots.rank() < kernels::kMaxRank && table.rank() == 2, "embedding",
         "slots of up to three axes and a table [rows, width]", {slots, table});
  const Index rows = table.size(0), width = table.size(1);
  Shape shape = slots.shape();
  shape.push_back(width);
  const auto describe_lookup = [=](Lowering& op) {
    return kernels::EmbeddingLookup{element_count(op.input_shape(kSlots)), rows, width, op.input(kSlots)};
  };
  const auto forward = [=](Lowering& op) {
    op.emit(kernels::EmbeddingForward{describe_lookup(op), op.input(kTable), op.output(0)});
  };
  const auto backward = [=](Lowering& op) {
    if (void* d_table = op.input_gradient(kTable)) {
      op.emit(kernels::EmbeddingBackward{describe_lookup(op), op.output_gradient(0), d_table});
    }
    // Slots may be cut from an input whose other columns need a gradient.
    if (void* d_slots = op.input_gradient(kSlots)) {
      op.emit(kernels::Fill{d_slots, element_count(op.input_shape(kSlots)), 0});
    }
  };
  return apply({"embedding", {slots, table}, {shape}, forward, backward})[0];
}

}  // namespace tidegate
