#include <algorithm>

#include <tidegate/core/detail/strides.hpp>
#include <tidegate/core/ops.hpp>

namespace tidegate {
namespace {

using kernels::BinaryOp;

Shape with_rank(Shape shape, size_t rank) {
  shape.insert(shape.begin(), rank - shape.size(), 1);
  return shape;
}

/// Gives an input its gradient: `full`, of the output's shape, summed over the axes that were broadcast.
void sum_into_gradient(Lowering& op, size_t input, const void* full) {
  Shape shape = op.output_shape(0);
  const Shape target = with_rank(op.input_shape(input), shape.size());
  for (size_t first = 0; first < shape.size(); ++first) {
    if (shape[first] == target[first]) continue;
    size_t end = first;
    while (end < shape.size() && target[end] == 1) ++end;
    kernels::Reduce call = reduce_call(shape, first, end, full, nullptr);
    std::fill(shape.begin() + first, shape.begin() + end, 1);
    full = call.out = shape == target ? op.input_gradient(input) : op.scratch(element_count(shape));
    op.emit(call);
  }
}

void emit_gradient(Lowering& op, BinaryOp kind, size_t input) {
  const Shape shape = op.output_shape(0);
  const Index count = element_count(shape);
  const bool broadcast = element_count(op.input_shape(input)) != count;
  const void* d_out = op.output_gradient(0);
  if (kind == BinaryOp::add || (kind == BinaryOp::subtract && input == 0)) {
    return broadcast ? sum_into_gradient(op, input, d_out) : op.pass_gradient(input);
  }

  void* full = broadcast ? op.scratch(count) : op.input_gradient(input);
  const auto combine = [&](BinaryOp with, const void* left, const void* right, const Shape& right_shape) {
    op.emit(binary_call(with, shape, dense_operand(left, shape, shape.size()),
                        dense_operand(right, right_shape, shape.size()), full));
  };
  const auto negate = [&](const void* x) {
    op.emit(kernels::Unary{{kernels::UnaryOp::scale, -1}, count, x, full});
  };
  if (kind == BinaryOp::subtract) {
    negate(d_out);
  } else if (kind == BinaryOp::multiply) {
    combine(BinaryOp::multiply, d_out, op.input(1 - input), op.input_shape(1 - input));
  } else {
    combine(BinaryOp::divide, d_out, op.input(1), op.input_shape(1));
    if (input == 1) {
      combine(BinaryOp::multiply, full, op.output(0), shape);
      negate(full);
    }
  }
  if (broadcast) sum_into_gradient(op, input, full);
}

Tensor binary(const char* name, BinaryOp kind, const Tensor& left, const Tensor& right) {
  const size_t rank = std::max(left.rank(), right.rank());
  Shape shape = with_rank(left.shape(), rank);
  const Shape other = with_rank(right.shape(), rank);
  for (size_t axis = 0; axis < rank; ++axis) {
    expect(shape[axis] == other[axis] || std::min(shape[axis], other[axis]) == 1, name,
           "shapes that broadcast", {left, right});
    shape[axis] = std::max(shape[axis], other[axis]);
  }
  // A batched operand must supply the first axis, and any other must be repeated along it.
  const auto fits_slices = [&](const Tensor& operand) {
    const bool batched = operand.value().role == BatchRole::batched;
    return rank > 0 && with_rank(operand.shape(), rank)[0] == (batched ? shape[0] : 1) &&
           (!batched || operand.shape().size() == rank);
  };

  const auto forward = [=](Lowering& op) {
    op.emit(binary_call(kind, op.output_shape(0), dense_operand(op.input(0), op.input_shape(0), rank),
                        dense_operand(op.input(1), op.input_shape(1), rank), op.output(0)));
  };
  const auto backward = [=](Lowering& op) {
    for (const size_t input : {0, 1}) {
      if (op.wants_gradient(input)) emit_gradient(op, kind, input);
    }
  };
  return apply(
      {name, {left, right}, {shape}, forward, backward, 2, fits_slices(left) && fits_slices(right)})[0];
}

}  // namespace

Tensor operator+(const Tensor& left, const Tensor& right) {
  return binary("add", BinaryOp::add, left, right);
}

Tensor operator-(const Tensor& left, const Tensor& right) {
  return binary("subtract", BinaryOp::subtract, left, right);
}

Tensor operator*(const Tensor& left, const Tensor& right) {
  return binary("multiply", BinaryOp::multiply, left, right);
}

Tensor operator/(const Tensor& left, const Tensor& right) {
  return binary("divide", BinaryOp::divide, left, right);
}

Tensor operator+(const Tensor& x, double addend) { return x + full({}, addend); }

}  // namespace tidegate
