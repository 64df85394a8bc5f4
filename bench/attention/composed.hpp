#pragma once

// Both attentions written with single operations, which store everything that the fused kernels do not.

#include <cmath>

#include <tidegate/core/ops.hpp>

namespace tidegate::bench {

inline Tensor composed_additive_attention(const Tensor& states, const Tensor& keys, const Tensor& query_term,
                                          const Tensor& v) {
  const Index batch = states.size(0);
  const Tensor scores = linear(tanh(keys + reshape(query_term, {batch, 1, -1})), reshape(v, {1, -1}));
  return sum(reshape(softmax(reshape(scores, {batch, -1})), {batch, -1, 1}) * states, 1);
}

/// There is no product of two batched tensors, so each is a broadcast multiplication and a sum.
inline Tensor composed_attention(const Tensor& q, const Tensor& k, const Tensor& v, Index heads) {
  const Index batch = q.size(0), queries = q.size(1), keys = k.size(1), depth = q.size(2) / heads;
  std::vector<Tensor> contexts;
  for (Index head = 0; head < heads; ++head) {
    const auto part = [&](const Tensor& x, Index rows, Index columns) {
      return reshape(slice(x, 2, head * depth, depth), {batch, rows, columns, depth});
    };
    const Tensor weights = softmax(1 / std::sqrt(depth) * sum(part(q, queries, 1) * part(k, 1, keys), 3));
    contexts.push_back(sum(reshape(weights, {batch, queries, keys, 1}) * part(v, 1, keys), 2));
  }
  return concatenate(contexts, 2);
}

}  // namespace tidegate::bench
