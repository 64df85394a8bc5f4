#include <tidegate/tests/support/cases.hpp>

namespace tidegate::testing {
namespace {

Shape any_shape(Problem& p) {
  Shape shape{p.size(20)};
  for (Index rank = p.random.integer(0, 3); rank > 0; --rank) shape.push_back(p.size(rank == 1 ? 35 : 4));
  return shape;
}

Case unary_case(std::string name, const std::function<Tensor(const Tensor&)>& function, double bound = 4,
                double centre = 0) {
  return {std::move(name), 3,
          [=](Problem& p) { p.outputs = {function(p.input(any_shape(p), bound, centre))}; }};
}

Case binary_case(std::string name, Tensor (*function)(const Tensor&, const Tensor&)) {
  return {std::move(name), 10, [=](Problem& p) {
            const Shape shape = any_shape(p);
            const auto operand = [&](bool batched) {
              Shape own(shape.begin() + (batched ? 0 : p.random.integer(0, std::ssize(shape))), shape.end());
              for (size_t axis = batched; axis < own.size(); ++axis) own[axis] = p.coin() ? own[axis] : 1;
              return batched ? p.input(own, 1, 2) : p.weight(own, 1, 2);
            };
            const Tensor first = operand(true), second = operand(p.coin());
            p.outputs = {p.coin() ? function(first, second) : function(second, first)};
          }};
}

void linear_case(Problem& p, Index batch, Index steps, Index inputs, Index outputs) {
  const Tensor x = p.input(steps == 1 ? Shape{batch, inputs} : Shape{batch, steps, inputs});
  const Tensor weight = p.weight({outputs, inputs}, 1 / std::sqrt(inputs));
  const Tensor bias = p.coin() ? p.weight({outputs}) : Tensor();
  p.outputs = {linear(x, weight, bias, static_cast<Activation>(p.random.integer(0, 4)))};
}

/// Draws the directions, the initial state, the recurrent dropout and which outputs are read.
void gru_case(Problem& p, Index batch, Index steps, Index inputs, Index hidden, double input_bound = 1) {
  const Tensor x = p.input({batch, steps, inputs}, input_bound);
  const double bound = 1 / std::sqrt(hidden);
  std::vector<GruDirection> directions(p.random.integer(1, 2));
  for (GruDirection& direction : directions) {
    direction = {p.weight({3 * hidden, inputs}, bound), p.weight({3 * hidden, hidden}, bound),
                 p.weight({3 * hidden}, bound), p.weight({3 * hidden}, bound)};
  }
  const Tensor initial = p.coin() ? p.input({batch, std::ssize(directions) * hidden}) : Tensor();
  const GruOutput output = gru(x, directions, initial, p.coin() ? 0.3 : 0);
  const Index read = p.random.integer(0, 2);
  if (read != 0) p.outputs.push_back(output.states);
  if (read != 1) p.outputs.push_back(output.last);
}

void shape_case(Problem& p) {
  const Tensor x = p.input({p.size(20), p.size(9), p.size(4), p.size(20)});
  const Index axis = p.random.integer(0, 3), first = p.random.integer(0, x.size(axis) - 1);
  const Tensor part = slice(x, axis, first, p.random.integer(1, x.size(axis) - first));
  p.outputs = {
      transpose(concatenate({part, x, square(part)}, axis), p.random.integer(1, 3), p.random.integer(0, 3)),
      reshape(select(x, 2, -1), {x.size(0), -1})};
}

void reduction_case(Problem& p) {
  const Tensor x = p.input(any_shape(p), 1, 1);
  const Index axis = p.random.integer(0, x.rank() - 1);
  p.outputs = {sum(x, axis), mean(x, axis), sum(x), mean(x)};
}

void gather_case(Problem& p) {
  const Index batch = p.size(40), rows = 60, width = p.size(9), steps = p.size(20),
              tail_steps = std::min<Index>(steps, 3);
  const Tensor table = constant({rows, width}, p.random.uniform_values(rows * width));
  const auto feed = [&](Index low, Index high) {
    std::vector<int32_t> values(batch);
    for (int32_t& value : values) value = p.random.integer(low, high);
    return p.feed(values);
  };
  const IndexFeed origins = feed(steps - 1, rows - steps - 1), tails = feed(0, rows - tail_steps);
  p.outputs = {gather_windows(table, origins, {1 - steps, steps, 0, width}, tails, tail_steps),
               gather_windows(table, origins, {1, steps, width / 2, width - width / 2})};
}

/// Tensors with several readers, computed weights, and rows folded into the batch.
void reuse_case(Problem& p) {
  const Index batch = p.size(30), width = p.size(20);
  const Tensor x = p.input({batch, 3, width}), weight = p.weight({width, width}, 0.3),
               scale = p.weight({width});
  const Tensor once = tanh(linear(reshape(x, {3 * batch, width}), weight));
  const Tensor twice = linear(dropout(once, 0.2) + once, weight * scale, scale);
  p.outputs = {reshape(twice * twice + linear(once, weight), x.shape()) + x, x + x};
}

/// The batch cannot be cut into slices here.
void batch_mixing_case(Problem& p) {
  const Tensor x = p.input({p.random.integer(9, 30), p.size(20)}), weight = p.weight({x.size(1)});
  p.outputs = {(x - mean(x, 0)) * weight, sum(square(x * weight)) + sum(square(weight))};
}

std::vector<Case> basic_cases() {
  return {
      unary_case("relu", relu),
      unary_case("gelu", gelu),
      unary_case("sigmoid", sigmoid, 10),
      unary_case("tanh", tanh),
      unary_case("tanh near zero", tanh, 1e-3),
      unary_case("exp", exp, 10),
      unary_case("log", log, 4, 4.5),
      unary_case("sqrt", sqrt, 4, 4.5),
      unary_case("square", square),
      unary_case("abs", abs),
      unary_case("scale", [](const Tensor& x) { return -1.7 * x + 0.5; }),
      unary_case("huber", [](const Tensor& x) { return huber(x, 1.5); }),
      unary_case("pinball", [](const Tensor& x) { return pinball(x, 0.9); }),
      unary_case("dropout", [](const Tensor& x) { return dropout(x, 0.4); }),
      binary_case("add", operator+),
      binary_case("subtract", operator-),
      binary_case("multiply", operator*),
      binary_case("divide", operator/),
      {"shapes", 10, shape_case},
      {"reductions", 8, reduction_case},
      {"gather", 5, gather_case},
      {"reuse", 4, reuse_case},
      {"batch mixing", 3, batch_mixing_case},
      {"linear", 16, [](Problem& p) { linear_case(p, p.size(30), p.size(4), p.size(70), p.size(70)); }},
      {"linear, deep and tall", 3, [](Problem& p) { linear_case(p, 19, 31, 260 + p.size(20), p.size(40)); }},
      {"linear, whole vectors", 3,
       [](Problem& p) { linear_case(p, 19, 31, 16 * p.size(4), 16 * p.size(2)); }},
      {"gru", 24, [](Problem& p) { gru_case(p, p.size(37), p.size(12), p.size(20), p.size(40)); }},
      {"gru, one of everything", 4, [](Problem& p) { gru_case(p, 1, 1, 1, 1); }},
      {"gru, few rows", 6,
       [](Problem& p) { gru_case(p, p.size(3), 40 + p.size(100), p.size(5), p.size(20)); }},
      {"gru, wide", 4, [](Problem& p) { gru_case(p, p.size(10), 3, p.size(130), 90 + p.size(120)); }},
      {"gru, many rows", 2, [](Problem& p) { gru_case(p, 270, 3, 3, 9); }},
      {"gru, 720 steps", 2, [](Problem& p) { gru_case(p, 2, 720, 2, 17); }},
      {"gru, saturated gates", 3, [](Problem& p) { gru_case(p, 9, 5, 1, 18, 300); }},
  };
}

}  // namespace

const std::vector<Case>& operation_cases() {
  static const std::vector<Case> cases = [] {
    std::vector<Case> all = basic_cases();
    for (Case& family : layer_cases()) all.push_back(std::move(family));
    return all;
  }();
  return cases;
}

}  // namespace tidegate::testing
