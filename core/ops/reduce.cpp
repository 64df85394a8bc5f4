#include <tidegate/core/detail/strides.hpp>
#include <tidegate/core/ops.hpp>

namespace tidegate {
namespace {

/// Sums and removes the axes [first, end).
Tensor sum_axes(const Tensor& x, Index first, Index end) {
  Shape shape = x.shape();
  shape.erase(shape.begin() + first, shape.begin() + end);
  const auto forward = [=](Lowering& op) {
    op.emit(reduce_call(op.input_shape(0), first, end, op.input(0), op.output(0)));
  };
  const auto backward = [=](Lowering& op) {
    const kernels::Reduce sizes = reduce_call(op.input_shape(0), first, end, nullptr, nullptr);
    const Shape extent{sizes.outer, sizes.length, sizes.inner};
    op.emit(copy_call(extent, dense_operand(op.output_gradient(0), {sizes.outer, 1, sizes.inner}, 3),
                      dense_operand(op.input_gradient(0), extent, 3)));
  };
  return apply({.name = "sum",
                .inputs = {x},
                .outputs = {shape},
                .forward = forward,
                .backward = backward,
                .sums_rows = first == 0,
                .attributes = {{"first_axis", first}, {"end_axis", end}}})[0];
}

}  // namespace

Tensor sum(const Tensor& x) { return sum_axes(x, 0, x.rank()); }

Tensor sum(const Tensor& x, Index axis) {
  const Index first = resolve_axis("sum", x, axis);
  return sum_axes(x, first, first + 1);
}

// Over the batch, scaling comes first: an operation on the slices' partial sums would cost the threads.
Tensor mean(const Tensor& x) { return sum(1.0 / x.count() * x); }

Tensor mean(const Tensor& x, Index axis) {
  const double share = 1.0 / x.size(axis);
  return resolve_axis("mean", x, axis) == 0 ? sum(share * x, axis) : share * sum(x, axis);
}

}  // namespace tidegate
