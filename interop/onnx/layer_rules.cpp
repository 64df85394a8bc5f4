#include <cmath>

#include <tidegate/core/ops.hpp>
#include <tidegate/interop/onnx/translator.hpp>

namespace tidegate::onnx {
namespace {

using Names = std::vector<Name>;

Names linear_rule(const Site& op) {
  enum Input { kX, kWeight, kBias };
  Name y = op.onnx.node("MatMul", {op.input(kX), op.name_of(transpose(op.tensors()[kWeight], 0, 1))});
  if (op.tensors()[kBias]) y = op.onnx.node("Add", {y, op.input(kBias)});
  switch (static_cast<Activation>(op.whole_attribute("activation"))) {
    case Activation::relu: return {op.onnx.node("Relu", {y})};
    case Activation::sigmoid: return {op.onnx.node("Sigmoid", {y})};
    case Activation::tanh: return {op.onnx.node("Tanh", {y})};
    case Activation::gelu:  // recorded as an operation of its own
    case Activation::none: break;
  }
  return {y};
}

/// Opset 13 has no LayerNormalization. Runtimes know this spelling of it, and fuse it.
Names layer_norm_rule(const Site& op) {
  enum Input { kX, kResidual, kGain, kBias };
  Writer& onnx = op.onnx;
  const auto mean = [&](const Name& of) { return onnx.node("ReduceMean", {of}, {{"axes", Shape{-1}}}); };
  const Name x =
      op.tensors()[kResidual] ? onnx.node("Add", {op.input(kX), op.input(kResidual)}) : op.input(kX);
  const Name centred = onnx.node("Sub", {x, mean(x)});
  const Name variance = mean(onnx.node("Pow", {centred, onnx.scalar(2)}));
  const Name deviation =
      onnx.node("Sqrt", {onnx.node("Add", {variance, onnx.scalar(kernels::kLayerNormEpsilon)})});
  const Name normal = onnx.node("Div", {centred, deviation});
  return {onnx.node("Add", {onnx.node("Mul", {normal, op.input(kGain)}), op.input(kBias)})};
}

/// A slot outside the table is sent to an extra row of zeros.
Names embedding_rule(const Site& op) {
  Writer& onnx = op.onnx;
  const Tensor& table = op.tensors()[1];
  const Name slots = op.input(0), rows = onnx.scalar(table.size(0));
  const Name inside = onnx.node(
      "And", {onnx.node("GreaterOrEqual", {slots, onnx.scalar(0)}), onnx.node("Less", {slots, rows})});
  const Name row = onnx.cast(onnx.node("Where", {inside, slots, rows}), Element::int32);
  return {onnx.node("Gather", {op.name_of(concatenate({table, full({1, table.size(1)}, 0)}, 0)), row})};
}

Names unfold_rule(const Site& op) {
  Writer& onnx = op.onnx;
  const Index stride = op.whole_attribute("stride"), padding = op.whole_attribute("padding");
  const Shape row = op.output_row();
  const Index kernel = row[1] / op.tensors()[0].size(2);
  std::vector<Index> steps(row[0] * kernel);
  for (Index i = 0; i < std::ssize(steps); ++i) steps[i] = i / kernel * stride + i % kernel;
  const Name padded = onnx.node("Pad", {op.input(0), onnx.integers({0, padding, 0, 0, padding, 0})});
  return {onnx.reshape(onnx.node("Gather", {padded, onnx.integers(steps)}, {{"axis", Index{1}}}), row)};
}

/// From the gate order r, z, n to ONNX's z, r, h, with a new first axis for the direction.
Tensor in_onnx_order(const Tensor& weight) {
  const Index hidden = weight.size(0) / 3;
  const auto gate = [&](Index number) { return slice(weight, 0, number * hidden, hidden); };
  Shape shape = weight.shape();
  shape.insert(shape.begin(), 1);
  return reshape(concatenate({gate(1), gate(0), gate(2)}, 0), shape);
}

/// ONNX puts the steps and the directions before the batch.
Names gru_rule(const Site& op) {
  enum Input { kX, kInitial, kFirstWeight };
  enum Output { kStates, kLast };
  Writer& onnx = op.onnx;
  const std::vector<Tensor>& tensors = op.tensors();
  std::vector<Tensor> input_weights, hidden_weights, biases;
  for (size_t at = kFirstWeight; at < tensors.size(); at += 4) {
    input_weights.push_back(in_onnx_order(tensors[at]));
    hidden_weights.push_back(in_onnx_order(tensors[at + 1]));
    biases.push_back(concatenate({in_onnx_order(tensors[at + 2]), in_onnx_order(tensors[at + 3])}, 1));
  }
  const Index directions = std::ssize(biases), hidden = hidden_weights[0].size(2);
  const auto swap_leading_axes = [&](const Name& x) { return onnx.transpose(x, {1, 0, 2}); };

  Names inputs{swap_leading_axes(op.input(kX))};
  for (const auto& weights : {input_weights, hidden_weights, biases})
    inputs.push_back(op.name_of(concatenate(weights, 0)));
  if (tensors[kInitial]) {
    inputs.insert(inputs.end(),
                  {"", swap_leading_axes(onnx.reshape(op.input(kInitial), {directions, hidden}))});
  }
  Names outputs = onnx.node("GRU", inputs,
                            {{"hidden_size", hidden},
                             {"direction", directions == 2 ? "bidirectional" : "forward"},
                             {"linear_before_reset", Index{1}}},
                            {op.is_read(kStates), op.is_read(kLast)});
  if (op.is_read(kStates))
    outputs[kStates] = onnx.reshape(onnx.transpose(outputs[kStates], {2, 0, 1, 3}), op.output_row(kStates));
  if (op.is_read(kLast))
    outputs[kLast] = onnx.reshape(swap_leading_axes(outputs[kLast]), op.output_row(kLast));
  return outputs;
}

Names additive_attention_rule(const Site& op) {
  enum Input { kStates, kKeys, kQuery, kScoreWeight };
  Writer& onnx = op.onnx;
  const Index steps = op.tensors()[kKeys].size(1), units = op.tensors()[kKeys].size(2);
  const Name features =
      onnx.node("Tanh", {onnx.node("Add", {op.input(kKeys), onnx.reshape(op.input(kQuery), {1, units})})});
  const Name scores =
      onnx.node("MatMul", {features, op.name_of(reshape(op.tensors()[kScoreWeight], {units, 1}))});
  const Name weights = onnx.node("Softmax", {onnx.reshape(scores, {1, steps})});
  return {
      op.is_read(0) ? onnx.reshape(onnx.node("MatMul", {weights, op.input(kStates)}), op.output_row(0)) : "",
      op.is_read(1) ? onnx.reshape(weights, {steps}) : ""};
}

/// Multi-head attention on three inputs, or on the thirds of one.
class Heads {
 public:
  explicit Heads(const Site& op) : op_(op) {}

  /// [batch, heads, queries, keys]
  Name weights() const {
    Writer& onnx = op_.onnx;
    const Name products = onnx.node("MatMul", {part(0, {0, 2, 1, 3}), part(1, {0, 2, 3, 1})});
    Name scores = onnx.node("Mul", {products, onnx.scalar(1 / std::sqrt(width_ / heads_))});
    if (op_.attribute("causal") != 0) scores = onnx.node("Add", {scores, causal_mask()});
    return onnx.node("Softmax", {scores});
  }

  Name context() const {
    const Name by_head = op_.onnx.node("MatMul", {weights(), part(2, {0, 2, 1, 3})});
    return op_.onnx.reshape(op_.onnx.transpose(by_head, {0, 2, 1, 3}), op_.output_row());
  }

 private:
  Index length(Index number) const { return op_.tensors()[packed_ ? 0 : number].size(1); }

  /// q, k or v as [batch, length, heads, depth], with those axes in the given order.
  Name part(Index number, const std::vector<Index>& order) const {
    const Name x = packed_ ? op_.onnx.slice(op_.input(0), 2, number * width_, width_) : op_.input(number);
    return op_.onnx.transpose(op_.onnx.reshape(x, {length(number), heads_, width_ / heads_}), order);
  }

  Name causal_mask() const {
    const Index queries = length(0), keys = length(1);
    std::vector<float> mask(queries * keys);
    for (Index i = 0; i < std::ssize(mask); ++i) mask[i] = i % keys > i / keys ? -INFINITY : 0;
    return op_.onnx.floats({queries, keys}, mask);
  }

  const Site& op_;
  bool packed_ = op_.tensors().size() == 1;
  Index width_ = op_.tensors()[0].size(2) / (packed_ ? 3 : 1);
  Index heads_ = op_.whole_attribute("heads");
};

Names attention_rule(const Site& op) { return {Heads(op).context()}; }

Names attention_weights_rule(const Site& op) {
  return {op.onnx.node("ReduceMean", {Heads(op).weights()}, {{"axes", Shape{1}}, {"keepdims", Index{0}}})};
}

}  // namespace

Rules layer_rules() {
  return {
      {"linear", linear_rule},
      {"layer_norm", layer_norm_rule},
      {"embedding", embedding_rule},
      {"unfold", unfold_rule},
      {"gru", gru_rule},
      {"additive_attention", additive_attention_rule},
      {"attention", attention_rule},
      {"self_attention", attention_rule},
      {"attention_weights", attention_weights_rule},
  };
}

}  // namespace tidegate::onnx
