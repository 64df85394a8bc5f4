#include <tidegate/layers/attention.hpp>

#include <fmt/format.h>

#include <tidegate/core/operation.hpp>

namespace tidegate {

AdditiveAttention::AdditiveAttention(Parameters& parameters, const std::string& name, Index state_width,
                                     Index query_width, Index units)
    : key(parameters, name + ".key", state_width, units),
      query(parameters, name + ".query", query_width, units),
      score_weight(parameters.add_uniform(name + ".score.weight", {1, units}, 1 / std::sqrt(units))) {}

AttentionOutput AdditiveAttention::operator()(const Tensor& states, const Tensor& asker) const {
  return (*this)(states, key(states), asker);
}

AttentionOutput AdditiveAttention::operator()(const Tensor& states, const Tensor& keys,
                                              const Tensor& asker) const {
  return additive_attention(states, keys, query(asker), score_weight);
}

MultiHeadAttention::MultiHeadAttention(Parameters& parameters, const std::string& name, Index width,
                                       const AttentionOptions& options)
    : options_(options),
      // Xavier's bound, √(6 / (inputs + outputs)).
      in_weight_(parameters.add_uniform(name + ".in_proj_weight", {3 * width, width},
                                        std::sqrt(6.0 / (width + 3 * width)))),
      in_bias_(parameters.add(name + ".in_proj_bias", parameter({3 * width}, std::vector<float>(3 * width)))),
      out_(parameters, name + ".out_proj", width, width) {
  expect(options.heads > 0 && width % options.heads == 0, "MultiHeadAttention",
         fmt::format("heads that divide the width, got {} heads and a width of {}", options.heads, width),
         {});
  out_.bias.assign(std::vector<float>(width));
}

AttentionOutput MultiHeadAttention::operator()(const Tensor& x) const {
  const auto [context, weights] = self_attention(linear(x, in_weight_, in_bias_), options_);
  return {out_(context), weights};
}

AttentionOutput MultiHeadAttention::operator()(const Tensor& queries, const Tensor& memory) const {
  const Index width = in_weight_.size(1);
  const auto project = [&](const Tensor& x, Index part) {
    return linear(x, slice(in_weight_, 0, part * width, width), slice(in_bias_, 0, part * width, width));
  };
  const Tensor q = project(queries, 0), k = project(memory, 1), v = project(memory, 2);
  const auto [context, weights] = attention(q, k, v, options_);
  return {out_(context), weights};
}

}  // namespace tidegate
