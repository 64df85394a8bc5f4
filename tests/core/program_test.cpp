#include <future>
#include <numeric>

#include <tidegate/layers/gru.hpp>
#include <tidegate/layers/linear.hpp>
#include <tidegate/optim/train_step.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;

namespace {

using Floats = std::vector<float>;
using Values = std::vector<double>;

Values evaluate(Program& program, const Tensor& x, const Floats& input, const Tensor& y) {
  program.write(x, input);
  program.run();
  return program.values(y);
}

}  // namespace

TEST_CASE("programs on two threads share tensors and weights") {
  Parameters parameters(1);
  const Tensor x = placeholder({3, 6, 2});
  const Tensor y = Linear(parameters, "head", 10, 2)(Gru(parameters, "gru", {2, 5, 2, true})(x).last);
  const WeightsPtr weights = place(parameters.trainable(), kernels::cpu_backend("", 1));
  const auto forecasts = [&](uint64_t seed) {
    Program program(weights, {.outputs = {y}});
    Random random(seed);
    std::vector<Values> results(200);
    for (Values& result : results) result = evaluate(program, x, random.uniform_values(x.count()), y);
    return results;
  };
  auto first = std::async(std::launch::async, forecasts, 1),
       second = std::async(std::launch::async, forecasts, 2);
  const auto side_by_side = std::pair(first.get(), second.get());
  CHECK((side_by_side == std::pair(forecasts(1), forecasts(2))));
}

TEST_CASE("a program sees its weights change, and the parameters do so only when stored") {
  const std::string name = GENERATE(from_range(kernels::cpu_backend_names()));
  CAPTURE(name);
  const Tensor w = parameter({1, 1}, {2}), x = placeholder({1, 1}), y = linear(x, w);
  const WeightsPtr weights = place({w}, kernels::cpu_backend(name));
  Program forecast(weights, {.outputs = {y}});
  CHECK(evaluate(forecast, x, {3}, y) == Values{6});

  // The loss is y itself, so its gradient is x.
  TrainStep step(weights, weighted_loss(y), {{Optimizer::sgd, 0}, 0.5});
  step.write(x, Floats{1});
  step.run();
  CHECK(evaluate(forecast, x, {3}, y) == Values{4.5});
  CHECK(w.item() == 2);
  weights->store();
  CHECK(w.item() == 1.5);

  w.assign({-1});
  CHECK(evaluate(forecast, x, {3}, y) == Values{4.5});
  weights->load();
  CHECK(evaluate(forecast, x, {3}, y) == Values{-3});
}

TEST_CASE("operations that mix the batch's rows are right on several threads") {
  const Tensor x = placeholder({32}), total = sum(x), centred = x - mean(x), tail = slice(x, 0, 30, 2);
  Floats input(32);
  std::iota(input.begin(), input.end(), 0.0F);
  const auto result = [&](const Tensor& y) {
    Program program(place({}, kernels::cpu_backend("", 2)), {.outputs = {y}});
    return evaluate(program, x, input, y);
  };
  CHECK(result(total) == Values{496});
  CHECK(result(square(total)) == Values{496 * 496});
  CHECK(result(centred).front() == -15.5);
  CHECK(result(tail) == Values{30, 31});
}

TEST_CASE("a program refuses tensors and sizes that are not its own") {
  const Tensor x = placeholder({2}), inner = square(x), y = relu(inner);
  Program program(place({}), {.outputs = {y}});
  Floats three(3);
  CHECK_THROWS_WITH(program.write(x, three), mentions("write:"));
  CHECK_THROWS_WITH(program.write(y, Floats(2)), mentions("write:"));
  CHECK_THROWS_WITH(program.read(y, three), mentions("read:"));
  CHECK_THROWS_WITH(program.values(inner), mentions("one of its outputs"));
  CHECK_THROWS_WITH(program.gradient(x), mentions("gradient:"));
  CHECK_THROWS_WITH(Program(place({}), {.outputs = {y, relu(placeholder({3}))}}), mentions("one batch size"));
}

TEST_CASE("a very long chain is recorded, run and released without deep recursion") {
  const Tensor x = placeholder({1}), one = full({1}, 1);
  Tensor y = x;
  for (int link = 0; link < 50'000; ++link) y = y + one;
  Program program(place({}), {.outputs = {y}});
  CHECK(evaluate(program, x, {2}, y) == Values{50'002});
}

TEST_CASE("a gradient flows down a long chain") {
  const Tensor x = placeholder({1}, true);
  Tensor y = x;
  for (int link = 0; link < 2001; ++link) y = -1 * y;
  Program program(place({}), {.outputs = {y}, .seeds = {{y, full({1}, 3)}}});
  CHECK(evaluate(program, x, {2}, y) == Values{-2});
  CHECK(program.gradient(x) == Values{-3});
}
