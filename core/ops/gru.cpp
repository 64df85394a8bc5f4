#include <tidegate/core/operation.hpp>
#include <tidegate/core/ops.hpp>

namespace tidegate {
namespace {

enum GruInput { kX, kInitial, kFirstWeight };
enum GruResult { kStates, kLast };

size_t first_weight(Index direction) { return kFirstWeight + 4 * direction; }

kernels::GruLayer describe_layer(Lowering& op, Index directions, float recurrent_dropout) {
  const Shape x = op.input_shape(kX);
  const Index hidden = op.output_shape(kLast)[1] / directions;
  kernels::GruLayer layer{.shape = {x[0], x[1], x[2], hidden, directions},
                          .x = op.input(kX),
                          .mask = op.mask(recurrent_dropout, x[0] * directions * hidden)};
  for (Index direction = 0; direction < directions; ++direction) {
    const size_t at = first_weight(direction);
    layer.weights[direction] = {op.input(at), op.input(at + 1), op.input(at + 2), op.input(at + 3)};
    layer.packed[direction] = op.packed({at, at + 1, at + 2, at + 3}, op.has_backward(), [&](void* to) {
      return kernels::GruPack{layer.shape, layer.weights[direction], op.has_backward(), to};
    });
  }
  layer.saved = op.saved(op.backend().workspace(kernels::GruForward{layer}).saved);
  return layer;
}

}  // namespace

GruOutput gru(const Tensor& x, const std::vector<GruDirection>& directions, const Tensor& initial,
              double recurrent_dropout) {
  const Index count = std::ssize(directions);
  expect(x.rank() == 3 && (count == 1 || count == 2), "gru",
         "x [batch, steps, inputs] and one or two directions", {x});
  expect_dropout_rate("gru", recurrent_dropout);
  const Index hidden = directions[0].hidden_weight.size(-1);
  const Shape last_shape{x.size(0), count * hidden};
  expect(!initial || initial.shape() == last_shape, "gru", "an initial state " + to_string(last_shape),
         {initial});
  std::vector<Tensor> inputs{x, initial};
  for (const auto& [input_weight, hidden_weight, input_bias, hidden_bias] : directions) {
    const std::vector<Tensor> weights{input_weight, hidden_weight, input_bias, hidden_bias};
    expect(
        input_weight.shape() == Shape{3 * hidden, x.size(2)} &&
            hidden_weight.shape() == Shape{3 * hidden, hidden} && input_bias.shape() == Shape{3 * hidden} &&
            hidden_bias.shape() == input_bias.shape(),
        "gru",
        "weights [3 hidden, " + std::to_string(x.size(2)) + "], [3 hidden, hidden], [3 hidden], [3 hidden]",
        weights);
    inputs.append_range(weights);
  }

  const auto forward = [=](Lowering& op) {
    op.emit_with_scratch(kernels::GruForward{describe_layer(op, count, recurrent_dropout), op.input(kInitial),
                                             op.output(kStates), op.output(kLast)});
  };
  const auto backward = [=](Lowering& op) {
    kernels::GruBackward call{describe_layer(op, count, recurrent_dropout), op.output_gradient(kStates),
                              op.output_gradient(kLast), op.input_gradient(kX), op.input_gradient(kInitial)};
    const auto gradient = [&](size_t input) { return op.input_gradient_or_scratch(input); };
    for (Index direction = 0; direction < count; ++direction) {
      const size_t at = first_weight(direction);
      call.d_weights[direction] = {gradient(at), gradient(at + 1), gradient(at + 2), gradient(at + 3)};
    }
    op.emit_with_scratch(call);
  };
  const auto outputs =
      apply({"gru", inputs, {{x.size(0), x.size(1), count * hidden}, last_shape}, forward, backward, 2});
  return {outputs[kStates], outputs[kLast]};
}

}  // namespace tidegate
