#include <tidegate/tests/support/cases.hpp>

namespace tidegate::testing {
namespace {

Shape rows_of_width(Problem& p, Index width) {
  return p.coin() ? Shape{p.size(30), width} : Shape{p.size(12), p.size(7), width};
}

/// A softmax or a norm over one element is constant, so its gradients are rounding noise around zero. Reading
/// every leaf directly gives them a scale to be judged against.
void read_every_leaf(Problem& p) {
  for (const Problem::Leaf& leaf : p.leaves) p.outputs.push_back(2 * leaf.tensor);
}

void layer_norm_case(Problem& p, Index width, double centre = 0) {
  const Shape shape = rows_of_width(p, width);
  const Tensor x = p.input(shape, 2), gain = p.weight({width}, 0.5, 1), bias = p.weight({width});
  const Tensor residual = centre != 0 || p.coin() ? p.input(shape, 1, centre) : Tensor();
  p.outputs = {layer_norm(x, gain, bias, residual, p.coin() ? 0.25 : 0)};
}

/// Some slots lie outside the table.
void embedding_case(Problem& p) {
  const Index rows = p.size(12);
  const Shape shape = p.coin() ? Shape{p.size(30)} : Shape{p.size(20), p.size(9)};
  std::vector<float> slots(element_count(shape));
  for (float& slot : slots) slot = static_cast<float>(p.random.integer(-1, rows));
  slots.back() = p.coin() ? NAN : 1e30F;
  slots.front() = 0;
  const Tensor table = p.weight({rows, p.size(40)});
  p.outputs = {embedding(p.data(shape, slots), table)};
}

void convolution_case(Problem& p) {
  const Index kernel = p.size(5), padding = p.random.integer(0, 3), inputs = p.size(20), outputs = p.size(20);
  const Tensor x = p.input({p.size(20), std::max(p.size(14), kernel - 2 * padding), inputs});
  const Tensor weight = p.weight({outputs, inputs, kernel}, 1 / std::sqrt(inputs * kernel));
  const Tensor bias = p.coin() ? p.weight({outputs}) : Tensor();
  const Index stride = p.size(3);
  p.outputs = {conv1d(x, weight, bias, stride, padding, p.coin() ? Activation::tanh : Activation::none)};
}

/// Weights have no gradient, so they are read from attention over inputs that need none.
Tensor fixed_input(Problem& p, const Shape& shape, double bound = 1) {
  return p.data(shape, p.random.uniform_values(element_count(shape), bound));
}

void additive_case(Problem& p, Index batch, Index steps, Index width, Index units) {
  const Tensor states = p.input({batch, steps, width}), query = p.input({batch, units});
  const Tensor v = p.weight({1, units});
  if (p.coin()) {
    p.outputs = {additive_attention(states, p.input({batch, steps, units}, 2), query, v).context};
  } else {
    const Tensor key_weight = p.weight({units, width}, 2 / std::sqrt(width)), key_bias = p.weight({units});
    p.outputs = {additive_attention(states, query, key_weight, key_bias, v).context};
  }
}

void additive_weights_case(Problem& p) {
  const Index batch = p.size(20), steps = p.size(40), units = p.size(20);
  const Tensor states = fixed_input(p, {batch, steps, units}), query = fixed_input(p, {batch, units});
  const auto [context, weights] =
      additive_attention(states, states, query, constant({units}, p.random.uniform_values(units)));
  p.outputs = {weights};
  if (p.coin()) p.outputs.push_back(context);
}

/// Draws the dropout, the causal mask, and whether equal lengths come packed.
void attention_case(Problem& p, Index batch, Index queries, Index keys, Index heads, Index depth,
                    double bound = 1.5) {
  const AttentionOptions options{heads, p.coin() ? 0.3 : 0, queries > 1 && p.coin()};
  const Index width = heads * depth;
  if (queries == keys && p.coin()) {
    p.outputs = {self_attention(p.input({batch, keys, 3 * width}, bound), options).context};
    return;
  }
  const Tensor q = p.input({batch, queries, width}, bound), k = p.input({batch, keys, width}, bound);
  p.outputs = {attention(q, k, p.input({batch, keys, width}), options).context};
}

void attention_weights_case(Problem& p) {
  const AttentionOptions options{p.size(3), 0.3, p.coin(), true};
  const Index batch = p.size(10), width = options.heads * p.size(20);
  const Tensor q = fixed_input(p, {batch, p.size(70), width}, 2);
  const Tensor k = fixed_input(p, {batch, p.size(40), width}, 2);
  const Tensor packed = fixed_input(p, {batch, p.size(20), 3 * width}, 2);
  p.outputs = {attention(q, k, k, options).weights, self_attention(packed, options).weights};
}

}  // namespace

std::vector<Case> layer_cases() {
  return {
      {"softmax", 6, [](Problem& p) { p.outputs = {softmax(p.input(rows_of_width(p, 1 + p.size(70)), 4))}; }},
      {"softmax, far from zero", 2,
       [](Problem& p) { p.outputs = {softmax(p.input({9, 21}, 8, p.coin() ? 200 : -200))}; }},
      {"layer norm", 12, [](Problem& p) { layer_norm_case(p, 3 + p.size(140)); }},
      {"layer norm, far from zero", 2, [](Problem& p) { layer_norm_case(p, 37, 30); }},
      {"rows of one element", 2,
       [](Problem& p) {
         layer_norm_case(p, 1);
         p.outputs.push_back(softmax(p.leaves[0].tensor));
         read_every_leaf(p);
       }},
      {"embedding", 6, embedding_case},
      {"convolution", 14, convolution_case},
      {"additive attention", 12,
       [](Problem& p) { additive_case(p, p.size(20), 2 + p.size(30), p.size(40), 1 + p.size(40)); }},
      {"additive attention, long and wide", 2, [](Problem& p) { additive_case(p, 2, 290, 70, 131); }},
      {"additive attention, one of everything", 2,
       [](Problem& p) {
         additive_case(p, 1, 1, 1, 1);
         read_every_leaf(p);
       }},
      {"additive attention weights", 4, additive_weights_case},
      {"attention", 14,
       [](Problem& p) { attention_case(p, p.size(10), p.size(20), 1 + p.size(30), p.size(3), p.size(36)); }},
      {"self-attention", 10,
       [](Problem& p) {
         const Index steps = 1 + p.size(34);
         attention_case(p, p.size(10), steps, steps, p.size(4), 8 * p.size(4));
       }},
      {"attention, long", 6,
       [](Problem& p) { attention_case(p, 1, 64 + p.size(150), 64 + p.size(200), p.size(2), p.size(17)); }},
      {"attention, deep", 2, [](Problem& p) { attention_case(p, 2, p.size(9), 11, 1, 64 + p.size(140)); }},
      {"attention, one query", 3, [](Problem& p) { attention_case(p, 17, 1, 24, 1, 32); }},
      {"attention, sharp", 3, [](Problem& p) { attention_case(p, 2, 19, 19, 2, 16, 6); }},
      {"attention, one of everything", 4,
       [](Problem& p) {
         attention_case(p, 1, 1, 1, 1, 1);
         read_every_leaf(p);
       }},
      {"attention weights", 5, attention_weights_case},
  };
}

}  // namespace tidegate::testing
