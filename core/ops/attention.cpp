#include <fmt/format.h>

#include <tidegate/core/operation.hpp>
#include <tidegate/core/ops.hpp>

namespace tidegate {
namespace {

enum AttentionResult { kContext, kWeights };

void refuse_gradient_of_weights(Lowering& op, const std::string& operation, size_t output) {
  expect(op.output_gradient(output) == nullptr, operation,
         "a loss that does not depend on the attention weights, which have no gradient", {});
}

/// q, k and v are three inputs, or the thirds of one.
struct HeadLayout {
  AttentionOptions options;
  Index width;
  bool packed;

  size_t input_of(size_t part) const { return packed ? 0 : part; }
  kernels::Heads heads_in(void* data, Index part) const {
    return {data, packed ? part * width : 0, packed ? 3 * width : width};
  }
  kernels::Heads read(Lowering& op, Index part) const { return heads_in(op.input(input_of(part)), part); }

  kernels::AttentionShape shape(Lowering& op) const {
    const Shape q = op.input_shape(0), k = op.input_shape(input_of(1));
    return {q[0], q[1], k[1], options.heads, width / options.heads, options.causal};
  }

  kernels::AttentionLayer layer(Lowering& op) const {
    const kernels::AttentionShape size = shape(op);
    kernels::AttentionLayer described{
        size, read(op, 0), read(op, 1), read(op, 2),
        op.mask(options.dropout, size.batch * size.heads * size.queries * size.keys)};
    described.saved = op.saved(op.backend().workspace(kernels::AttentionForward{described}).saved);
    return described;
  }
};

AttentionOutput multi_head(const std::string& name, const std::vector<Tensor>& inputs,
                           const HeadLayout& layout) {
  const AttentionOptions& options = layout.options;
  expect(options.heads > 0 && layout.width % options.heads == 0, name,
         fmt::format("a width that {} heads divide", options.heads), inputs);
  expect_dropout_rate(name, options.dropout);
  const auto forward = [=](Lowering& op) {
    op.emit_with_scratch(kernels::AttentionForward{layout.layer(op), op.output(0)});
  };
  const auto backward = [=](Lowering& op) {
    void* gradients[3] = {};
    for (size_t input = 0; input <= layout.input_of(2); ++input) {
      gradients[input] = op.input_gradient_or_scratch(input);
    }
    const auto gradient = [&](Index part) { return layout.heads_in(gradients[layout.input_of(part)], part); };
    op.emit_with_scratch(kernels::AttentionBackward{layout.layer(op), op.output(0), op.output_gradient(0),
                                                    gradient(0), gradient(1), gradient(2)});
  };
  const Index batch = inputs[0].size(0), queries = inputs[0].size(1), keys = inputs.back().size(1);
  const Attributes attributes{{"heads", options.heads}, {"causal", options.causal}};
  const Tensor context = apply(
      {name, inputs, {{batch, queries, layout.width}}, forward, backward, inputs.size()}, attributes)[0];
  if (!options.with_weights) return {context};

  const auto weigh = [=](Lowering& op) {
    op.emit_with_scratch(
        kernels::AttentionWeights{layout.shape(op), layout.read(op, 0), layout.read(op, 1), op.output(0)});
  };
  const auto refuse = [=](Lowering& op) { refuse_gradient_of_weights(op, name, 0); };
  return {context,
          apply({"attention_weights", inputs, {{batch, queries, keys}}, weigh, refuse, inputs.size()},
                attributes)[0]};
}

}  // namespace

AttentionOutput attention(const Tensor& q, const Tensor& k, const Tensor& v,
                          const AttentionOptions& options) {
  expect(q.rank() == 3 && k.rank() == 3 && k.shape() == v.shape() && q.size(0) == k.size(0) &&
             q.size(2) == k.size(2),
         "attention", "q [batch, queries, width], and k and v [batch, keys, width]", {q, k, v});
  return multi_head("attention", {q, k, v}, {options, q.size(2), false});
}

AttentionOutput self_attention(const Tensor& packed, const AttentionOptions& options) {
  expect(packed.rank() == 3 && packed.size(2) % 3 == 0, "self_attention", "[batch, steps, 3 * width]",
         {packed});
  return multi_head("self_attention", {packed}, {options, packed.size(2) / 3, true});
}

AttentionOutput additive_attention(const Tensor& states, const Tensor& keys, const Tensor& query_term,
                                   const Tensor& v) {
  enum Input { kStates, kKeys, kQuery, kScoreWeight };
  const std::vector<Tensor> inputs{states, keys, query_term, v};
  expect(
      states.rank() == 3 && query_term.rank() == 2 && query_term.size(0) == states.size(0) &&
          keys.shape() == Shape{states.size(0), states.size(1), query_term.size(1)} &&
          (v.shape() == Shape{keys.size(2)} || v.shape() == Shape{1, keys.size(2)}),
      "additive_attention",
      "states [batch, steps, width], keys [batch, steps, units], a query term [batch, units] and v [units]",
      inputs);
  const Index steps = states.size(1), width = states.size(2), units = v.count();
  const auto describe_layer = [=](Lowering& op) {
    const Index batch = op.input_shape(kStates)[0];
    void* weights = op.output(kWeights);
    if (weights == nullptr) weights = op.has_backward() ? op.saved(batch * steps) : op.scratch(batch * steps);
    return kernels::AdditiveLayer{{batch, steps, width, units},
                                  op.input(kStates),
                                  op.input(kKeys),
                                  op.input(kQuery),
                                  op.input(kScoreWeight),
                                  weights};
  };
  const auto forward = [=](Lowering& op) {
    const kernels::AdditiveLayer layer = describe_layer(op);
    void* context = op.output(kContext);
    op.emit(kernels::AdditiveForward{layer,
                                     context != nullptr ? context : op.scratch(layer.shape.batch * width)});
  };
  const auto backward = [=](Lowering& op) {
    refuse_gradient_of_weights(op, "additive_attention", kWeights);
    const auto gradient = [&](size_t input) { return op.input_gradient_or_scratch(input); };
    op.emit_with_scratch(kernels::AdditiveBackward{describe_layer(op), op.output_gradient(kContext),
                                                   gradient(kStates), gradient(kKeys), gradient(kQuery),
                                                   gradient(kScoreWeight)});
  };
  const Index batch = states.size(0);
  const auto outputs =
      apply({"additive_attention", inputs, {{batch, width}, {batch, steps}}, forward, backward, 3});
  return {outputs[kContext], outputs[kWeights]};
}

AttentionOutput additive_attention(const Tensor& states, const Tensor& query_term, const Tensor& key_weight,
                                   const Tensor& key_bias, const Tensor& v) {
  return additive_attention(states, linear(states, key_weight, key_bias), query_term, v);
}

}  // namespace tidegate
