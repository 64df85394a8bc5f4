#include <numbers>
#include <numeric>

#include <tidegate/interop/onnx/translator.hpp>

namespace tidegate::onnx {
namespace {

using Names = std::vector<Name>;

Names all_inputs(const Site& op) {
  Names inputs(op.tensors().size());
  for (size_t i = 0; i < inputs.size(); ++i) inputs[i] = op.input(i);
  return inputs;
}

/// For an operation that ONNX has as it is.
auto same_as(const char* type) {
  return [=](const Site& op) -> Names { return {op.onnx.node(type, all_inputs(op))}; };
}

Name times(Writer& onnx, const Name& x, double factor) { return onnx.node("Mul", {x, onnx.scalar(factor)}); }

Names gelu(const Site& op) {
  Writer& onnx = op.onnx;
  const Name erf = onnx.node("Erf", {onnx.node("Div", {op.input(0), onnx.scalar(std::numbers::sqrt2)})});
  return {times(onnx, onnx.node("Mul", {op.input(0), onnx.node("Add", {erf, onnx.scalar(1)})}), 0.5)};
}

Names square(const Site& op) { return {op.onnx.node("Mul", {op.input(0), op.input(0)})}; }

Names scale(const Site& op) { return {times(op.onnx, op.input(0), op.attribute("constant"))}; }

Names huber(const Site& op) {
  Writer& onnx = op.onnx;
  const double delta = op.attribute("constant");
  const Name clamped = onnx.node("Clip", {op.input(0), onnx.scalar(-delta), onnx.scalar(delta)});
  return {onnx.node("Mul", {clamped, onnx.node("Sub", {op.input(0), times(onnx, clamped, 0.5)})})};
}

Names pinball(const Site& op) {
  const double quantile = op.attribute("constant");
  return {op.onnx.node("Max",
                       {times(op.onnx, op.input(0), quantile), times(op.onnx, op.input(0), quantile - 1)})};
}

Names dropout(const Site& op) { return {op.input(0)}; }

std::vector<Index> axes_from(Index first, Index end) {
  std::vector<Index> axes(end - first);
  std::ranges::iota(axes, first);
  return axes;
}

Names sum(const Site& op) {
  const Name axes =
      op.onnx.integers(axes_from(op.whole_attribute("first_axis"), op.whole_attribute("end_axis")));
  return {op.onnx.node("ReduceSum", {op.input(0), axes}, {{"keepdims", Index{0}}})};
}

Names reshape(const Site& op) { return {op.onnx.reshape(op.input(0), op.output_row())}; }

Names transpose(const Site& op) {
  std::vector<Index> order = axes_from(0, op.tensors()[0].rank());
  std::swap(order[op.whole_attribute("axis")], order[op.whole_attribute("other_axis")]);
  return {op.onnx.transpose(op.input(0), order)};
}

Names slice(const Site& op) {
  const Index axis = op.whole_attribute("axis");
  return {op.onnx.slice(op.input(0), axis, op.whole_attribute("first"), op.output_row()[axis - 1])};
}

Names concatenation(const Site& op) {
  return {op.onnx.node("Concat", all_inputs(op), {{"axis", op.whole_attribute("axis")}})};
}

}  // namespace

Rules basic_rules() {
  return {
      {"relu", same_as("Relu")},
      {"sigmoid", same_as("Sigmoid")},
      {"tanh", same_as("Tanh")},
      {"exp", same_as("Exp")},
      {"log", same_as("Log")},
      {"sqrt", same_as("Sqrt")},
      {"abs", same_as("Abs")},
      {"add", same_as("Add")},
      {"subtract", same_as("Sub")},
      {"multiply", same_as("Mul")},
      {"divide", same_as("Div")},
      {"softmax", same_as("Softmax")},
      {"gelu", gelu},
      {"square", square},
      {"scale", scale},
      {"huber", huber},
      {"pinball", pinball},
      {"dropout", dropout},
      {"sum", sum},
      {"reshape", reshape},
      {"transpose", transpose},
      {"slice", slice},
      {"concatenate", concatenation},
  };
}

}  // namespace tidegate::onnx
