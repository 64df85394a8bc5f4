#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/detail/strides.hpp>
#include <tidegate/core/ops.hpp>

namespace tidegate {
namespace {

Operand whole(const void* data, const Shape& shape) { return dense_operand(data, shape, shape.size()); }

/// The part of a dense array that starts at `first` on one axis.
Operand part(const void* data, const Shape& shape, Index axis, Index first) {
  Operand operand = whole(data, shape);
  operand.offset = first * operand.strides[axis];
  return operand;
}

/// An operation that moves batch rows only if it works along the first axis.
Tensor apply_along(Index axis, Operation operation, Attributes attributes = {}) {
  attributes["axis"] = axis;
  operation.row_inputs = operation.inputs.size();
  if (axis == 0) operation.keeps_rows_apart = false;
  return apply(std::move(operation), std::move(attributes))[0];
}

}  // namespace

Tensor reshape(const Tensor& x, Shape shape) {
  const std::string wanted = to_string(shape);
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    *open = 1;
    *open = x.count() / std::max<Index>(1, element_count(shape));
  }
  expect(element_count(shape) == x.count(), "reshape", "as many elements as " + wanted, {x});
  return apply({"reshape",
                {x},
                {shape},
                [](Lowering& op) { op.pass_value(); },
                [](Lowering& op) { op.pass_gradient(0); }})[0];
}

Tensor transpose(const Tensor& x, Index first_axis, Index second_axis) {
  const Index first = resolve_axis("transpose", x, first_axis),
              second = resolve_axis("transpose", x, second_axis);
  Shape shape = x.shape();
  std::swap(shape[first], shape[second]);
  const auto swapped_copy = [=](const void* from, const Shape& from_shape, void* to, const Shape& to_shape) {
    Operand source = whole(from, from_shape);
    std::swap(source.strides[first], source.strides[second]);
    return copy_call(to_shape, source, whole(to, to_shape));
  };
  const auto forward = [=](Lowering& op) {
    op.emit(swapped_copy(op.input(0), op.input_shape(0), op.output(0), op.output_shape(0)));
  };
  const auto backward = [=](Lowering& op) {
    op.emit(swapped_copy(op.output_gradient(0), op.output_shape(0), op.input_gradient(0), op.input_shape(0)));
  };
  return apply_along(std::min(first, second), {"transpose", {x}, {shape}, forward, backward},
                     {{"other_axis", std::max(first, second)}});
}

Tensor slice(const Tensor& x, Index axis, Index first, Index count) {
  axis = resolve_axis("slice", x, axis);
  if (first < 0) first += x.size(axis);
  expect(first >= 0 && count > 0 && first + count <= x.size(axis), "slice",
         fmt::format("{} positions from {} on axis {}", count, first, axis), {x});
  if (count == x.size(axis)) return x;
  Shape shape = x.shape();
  shape[axis] = count;
  const auto forward = [=](Lowering& op) {
    const Shape extent = op.output_shape(0);
    op.emit(
        copy_call(extent, part(op.input(0), op.input_shape(0), axis, first), whole(op.output(0), extent)));
  };
  const auto backward = [=](Lowering& op) {
    const Shape extent = op.output_shape(0);
    void* d_x = op.input_gradient(0);
    op.emit(kernels::Fill{d_x, element_count(op.input_shape(0)), 0});
    op.emit(
        copy_call(extent, whole(op.output_gradient(0), extent), part(d_x, op.input_shape(0), axis, first)));
  };
  return apply_along(axis, {"slice", {x}, {shape}, forward, backward}, {{"first", first}});
}

Tensor select(const Tensor& x, Index axis, Index position) {
  Shape shape = x.shape();
  shape.erase(shape.begin() + resolve_axis("select", x, axis));
  return reshape(slice(x, axis, position, 1), shape);
}

Tensor concatenate(const std::vector<Tensor>& parts, Index axis) {
  expect(!parts.empty(), "concatenate", "at least one tensor", {});
  axis = resolve_axis("concatenate", parts[0], axis);
  if (parts.size() == 1) return parts[0];
  Shape shape = parts[0].shape();
  std::vector<Index> starts{0};
  for (const Tensor& tensor : parts) {
    if (tensor.rank() == parts[0].rank()) shape[axis] = tensor.size(axis);
    expect(tensor.shape() == shape, "concatenate", fmt::format("shapes that differ on axis {} alone", axis),
           {parts[0], tensor});
    starts.push_back(starts.back() + shape[axis]);
  }
  shape[axis] = starts.back();
  starts.pop_back();

  const auto forward = [=](Lowering& op) {
    for (size_t i = 0; i < starts.size(); ++i) {
      const Shape extent = op.input_shape(i);
      op.emit(copy_call(extent, whole(op.input(i), extent),
                        part(op.output(0), op.output_shape(0), axis, starts[i])));
    }
  };
  const auto backward = [=](Lowering& op) {
    for (size_t i = 0; i < starts.size(); ++i) {
      if (!op.wants_gradient(i)) continue;
      const Shape extent = op.input_shape(i);
      op.emit(copy_call(extent, part(op.output_gradient(0), op.output_shape(0), axis, starts[i]),
                        whole(op.input_gradient(i), extent)));
    }
  };
  return apply_along(axis, {"concatenate", parts, {shape}, forward, backward});
}

}  // namespace tidegate
