// A convolution is a linear layer over each step's neighbourhood, so it needs no kernel of its own.

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/detail/strides.hpp>
#include <tidegate/core/ops.hpp>

namespace tidegate {
namespace {

struct Neighbourhood {
  Index steps, inputs, kernel, stride, padding;

  Index positions() const { return (steps + 2 * padding - kernel) / stride + 1; }

  /// Calls visit(extent, in_steps, in_patches) for the part of each tap that lies outside the padding. Taps
  /// lie `tap_stride` apart among the steps, and sequences `sequence_stride`.
  template <class Visit>
  void for_each_tap(Index batch, const void* by_step, Index sequence_stride, Index tap_stride,
                    const void* patches, Visit visit) const {
    const Index patch = kernel * inputs;
    const auto first_to_reach = [&](Index step, Index tap) {
      return std::clamp<Index>((step + padding - tap + stride - 1) / stride, 0, positions());
    };
    for (Index tap = 0; tap < kernel; ++tap) {
      const Index first = first_to_reach(0, tap), end = first_to_reach(steps, tap);
      if (first == end) continue;
      visit(Shape{batch, end - first, inputs},
            Operand{by_step,
                    {sequence_stride, stride * inputs, 1},
                    tap * tap_stride + (first * stride + tap - padding) * inputs},
            Operand{patches, {positions() * patch, patch, 1}, first * patch + tap * inputs});
    }
  }
};

/// [batch, positions, kernel * inputs]: the steps that each position of the result reads.
Tensor unfold(const Tensor& x, const Neighbourhood& around) {
  const Index sequence = around.steps * around.inputs;
  const auto forward = [=](Lowering& op) {
    if (around.padding > 0) op.emit(kernels::Fill{op.output(0), element_count(op.output_shape(0)), 0});
    around.for_each_tap(op.input_shape(0)[0], op.input(0), sequence, 0, op.output(0),
                        [&](const Shape& extent, const Operand& steps, const Operand& patches) {
                          op.emit(copy_call(extent, steps, patches));
                        });
  };
  // Taps overlap, so each gets its own copy of the steps, and the copies are added.
  const auto backward = [=](Lowering& op) {
    const Index batch = op.input_shape(0)[0], count = batch * around.kernel * sequence;
    void* by_tap = op.scratch(count);
    op.emit(kernels::Fill{by_tap, count, 0});
    around.for_each_tap(batch, by_tap, around.kernel * sequence, sequence, op.output_gradient(0),
                        [&](const Shape& extent, const Operand& steps, const Operand& patches) {
                          op.emit(copy_call(extent, patches, steps));
                        });
    op.emit(kernels::Reduce{batch, around.kernel, sequence, by_tap, op.input_gradient(0)});
  };
  const Shape shape{x.size(0), around.positions(), around.kernel * around.inputs};
  return apply({"unfold", {x}, {shape}, forward, backward},
               {{"stride", around.stride}, {"padding", around.padding}})[0];
}

}  // namespace

Tensor conv1d(const Tensor& x, const Tensor& weight, const Tensor& bias, Index stride, Index padding,
              Activation activation) {
  expect(x.rank() == 3 && weight.rank() == 3 && weight.size(1) == x.size(2) &&
             (!bias || bias.shape() == Shape{weight.size(0)}),
         "conv1d", "x [batch, steps, inputs], weight [outputs, inputs, kernel] and bias [outputs]",
         {x, weight, bias});
  expect(stride > 0 && padding >= 0, "conv1d", "a positive stride and no negative padding", {});
  expect(x.size(1) + 2 * padding >= weight.size(2), "conv1d",
         fmt::format("a kernel that fits the steps with a padding of {}", padding), {x, weight});
  const Tensor patches = unfold(x, {x.size(1), x.size(2), weight.size(2), stride, padding});
  return linear(patches, reshape(transpose(weight, 1, 2), {weight.size(0), -1}), bias, activation);
}

}  // namespace tidegate
