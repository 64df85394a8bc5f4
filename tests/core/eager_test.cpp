#include <tidegate/layers/losses.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;

namespace {

using Floats = std::vector<float>;

Floats copy_of(std::span<const float> values) { return {values.begin(), values.end()}; }

/// left² · right, element by element.
CustomOperation square_times() {
  using Arrays = CustomOperation::Arrays;
  return {"square_times",
          [](Arrays in, std::span<float> out) {
            for (size_t i = 0; i < out.size(); ++i) out[i] = in[0][i] * in[0][i] * in[1][i];
          },
          [](Arrays in, std::span<const float> d_out, size_t input, std::span<float> d_in) {
            for (size_t i = 0; i < d_in.size(); ++i)
              d_in[i] = d_out[i] * in[0][i] * (input == 0 ? 2 * in[1][i] : in[0][i]);
          }};
}

}  // namespace

TEST_CASE("operations on values run at once, and backward gives the closed-form gradient") {
  const Floats xs{0.5, -1, 0.25, 2}, ws{0.3F, -0.2F};
  const Tensor x = constant({2, 2}, xs), w = parameter({1, 2}, ws);
  const Tensor y = tanh(linear(x, w));
  CHECK(w.gradient().empty());
  backward(sum(y));

  double expected_gradient[2] = {};
  for (size_t row = 0; row < 2; ++row) {
    const double expected = std::tanh(xs[2 * row] * ws[0] + xs[2 * row + 1] * ws[1]);
    CHECK(y.values()[row] == Approx(expected));
    for (size_t i = 0; i < 2; ++i) expected_gradient[i] += (1 - expected * expected) * xs[2 * row + i];
  }
  for (size_t i = 0; i < 2; ++i) CHECK(w.gradient()[i] == Approx(expected_gradient[i]));
  CHECK(x.gradient().empty());
}

TEST_CASE("gradients add up over readers and broadcasts, but not over calls of backward") {
  const Tensor w = parameter({2}, {3, -1}), rows = constant({3, 1}, {1, 2, 4});
  for (int call = 0; call < 2; ++call) {
    backward(sum(w * w + rows * w));
    CHECK(copy_of(w.gradient()) == Floats{3 * 6 + 7, 3 * -2 + 7});
  }
}

TEST_CASE("shape operations and reductions follow NumPy") {
  const Tensor x = constant({2, 3}, {1, 2, 3, 4, 5, 6});
  CHECK(copy_of(transpose(x, 0, 1).values()) == Floats{1, 4, 2, 5, 3, 6});
  CHECK(copy_of(slice(x, -1, -2, 2).values()) == Floats{2, 3, 5, 6});
  CHECK(copy_of(select(x, 0, 1).values()) == Floats{4, 5, 6});
  CHECK(copy_of(concatenate({x, slice(x, 1, 0, 1)}, 1).values()) == Floats{1, 2, 3, 1, 4, 5, 6, 4});
  CHECK(reshape(x, {-1, 2}).shape() == Shape{3, 2});
  CHECK(copy_of(sum(x, 1).values()) == Floats{6, 15});
  CHECK(copy_of(mean(x, 0).values()) == Floats{2.5, 3.5, 4.5});
}

TEST_CASE("a recorded tensor cannot be read") {
  const Tensor y = sum(placeholder({4, 2}) * parameter({2}, {1, 2}));
  CHECK_THROWS_AS(y.values(), std::logic_error);
  CHECK_THROWS_WITH(y.item(), mentions("only recorded"));
  CHECK_THROWS_WITH(backward(y), mentions("only recorded"));
}

TEST_CASE("a shape error names the operation and the shapes") {
  const Tensor x = full({2, 3}, 1), other = full({4, 5}, 1);
  CHECK_THROWS_AS(x + other, std::invalid_argument);
  CHECK_THROWS_WITH(x + other, mentions("add:") && mentions("[2, 3], [4, 5]"));
  CHECK_THROWS_WITH(linear(x, other), mentions("linear:") && mentions("[2, 3], [4, 5]"));
  CHECK_THROWS_WITH(reshape(x, {4, -1}), mentions("reshape:"));
  CHECK_THROWS_WITH(slice(x, 1, 2, 2), mentions("slice:"));
  CHECK_THROWS_WITH(transpose(x, 0, 2), mentions("transpose:"));
  CHECK_THROWS_WITH(concatenate({x, other}, 0), mentions("concatenate:"));
  CHECK_THROWS_WITH(sum(x, -3), mentions("sum:"));
  CHECK_THROWS_WITH(gru(full({1, 2, 3}, 1), {{x, x, x, x}}), mentions("gru:"));
  CHECK_THROWS_WITH(mse_loss(x, full({2, 1}, 1)), mentions("loss:"));
  CHECK_THROWS_WITH(backward(x), mentions("backward:"));
  CHECK_THROWS_WITH(constant({2, 3}, {1}), mentions("[2, 3]"));
  CHECK_THROWS_WITH(tanh(Tensor()), mentions("empty Tensor"));
}

TEST_CASE("a custom operation takes part in both passes") {
  const Tensor left = parameter({2}, {2, 3}), right = parameter({2}, {5, -1});
  const Tensor y = custom(square_times(), {left, right}, {2});
  backward(sum(2 * y));
  CHECK(copy_of(y.values()) == Floats{20, -9});
  CHECK(copy_of(left.gradient()) == Floats{40, -12});
  CHECK(copy_of(right.gradient()) == Floats{8, 18});
}

TEST_CASE("a recorded custom operation sees the whole batch, and needs a float back end") {
  const CustomOperation reverse{"reverse", [](CustomOperation::Arrays in, std::span<float> out) {
                                  std::ranges::reverse_copy(in[0], out.begin());
                                }};
  const Tensor x = placeholder({32}), y = custom(reverse, {x}, {32});
  Program program(place({}, kernels::cpu_backend("eigen", 2)), {.outputs = {y}});
  Floats values(32);
  values[0] = 7;
  program.write(x, values);
  program.run();
  CHECK(program.values(y)[31] == 7);
  CHECK_THROWS_WITH(Program(place({}, kernels::cpu_backend("eigen-f64")), {.outputs = {y}}),
                    mentions("reverse:"));
}

TEST_CASE("backward refuses a result whose input has changed since") {
  const Tensor a = parameter({1}, {3}), y = sum(square(a));
  a.assign({10});
  CHECK_THROWS_WITH(backward(y), mentions("has changed"));
  backward(sum(square(a)));
  CHECK(a.gradient()[0] == 20);
}

TEST_CASE("a custom operation on weights alone runs once, on the whole gradient") {
  const CustomOperation clip_gradient{
      "clip", [](auto inputs, auto output) { output[0] = inputs[0][0]; },
      [](auto, auto d_output, size_t, auto d_input) { d_input[0] = std::min(d_output[0], 1.0F); }};
  const Tensor w = parameter({1}, {1}), x = placeholder({32, 1}),
               y = sum(x * custom(clip_gradient, {w}, {1}));
  Program program(place({w}, kernels::cpu_backend("eigen", 4)), {.seeds = {{y, full({}, 1)}}});
  program.write(x, std::vector<float>(32, 1));
  program.run();
  CHECK(program.gradient(w)[0] == 1);
}
