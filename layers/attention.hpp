#pragma once

#include <tidegate/layers/linear.hpp>

namespace tidegate {

/// Three torch.nn.Linear: `name.key`, `name.query`, and `name.score` with no bias, which softmax would
/// cancel.
struct AdditiveAttention {
  AdditiveAttention(Parameters& parameters, const std::string& name, Index state_width, Index query_width,
                    Index units);

  /// Attends to states[batch, steps, state_width] from asker[batch, query_width].
  AttentionOutput operator()(const Tensor& states, const Tensor& asker) const;
  /// The same with keys = key(states), which a decoder computes once for all its steps.
  AttentionOutput operator()(const Tensor& states, const Tensor& keys, const Tensor& asker) const;

  Linear key, query;
  Tensor score_weight;
};

/// Named and initialised as torch.nn.MultiheadAttention: `name.in_proj_weight`, `name.in_proj_bias` and
/// `name.out_proj`. The context has passed through `out_proj`.
class MultiHeadAttention {
 public:
  MultiHeadAttention(Parameters& parameters, const std::string& name, Index width,
                     const AttentionOptions& options);

  /// Self-attention over x[batch, steps, width].
  AttentionOutput operator()(const Tensor& x) const;
  /// Attends to memory[batch, steps, width] from queries[batch, any length, width].
  AttentionOutput operator()(const Tensor& queries, const Tensor& memory) const;

 private:
  AttentionOptions options_;
  Tensor in_weight_, in_bias_;
  Linear out_;
};

}  // namespace tidegate
