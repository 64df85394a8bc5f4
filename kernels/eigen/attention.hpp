#pragma once

// Multi-head attention, for one head and one block of queries at a time. Only that block's weights exist at
// once, and the backward pass computes them again.

#include <algorithm>

#include <tidegate/kernels/eigen/basic.hpp>
#include <tidegate/kernels/eigen/rowwise.hpp>

namespace tidegate::kernels::eigen {

inline constexpr Index kQueryBlock = 64;

inline Index block_weights(const AttentionShape& shape) {
  return std::min(kQueryBlock, shape.queries) * shape.keys;
}

inline Workspace workspace(const AttentionForward& call) {
  return {.scratch = block_weights(call.layer.shape)};
}
inline Workspace workspace(const AttentionWeights& call) { return {.scratch = block_weights(call.shape)}; }
inline Workspace workspace(const AttentionBackward& call) {
  return {.scratch = 2 * block_weights(call.layer.shape)};
}

/// Queries [first, first + count) of one head of one sequence.
template <class T>
struct QueryBlock {
  MatrixView<T> by_query(const Heads& array) const {
    return rows(array, sequence * shape.queries + first, count);
  }
  MatrixView<T> by_query(const void* dense) const {
    return by_query(Heads{const_cast<void*>(dense), 0, shape.heads * shape.depth});
  }
  MatrixView<T> by_key(const Heads& array) const { return rows(array, sequence * shape.keys, shape.keys); }
  MatrixView<T> rows(const Heads& array, Index first_row, Index row_count) const {
    return view<T>(array.data, row_count, shape.depth, array.row_stride,
                   array.offset + first_row * array.row_stride + head * shape.depth);
  }

  /// softmax(q kᵀ / √depth) as [count, keys], in `scratch`.
  MatrixView<T> weights(const Heads& q, const Heads& k, void* scratch) const {
    auto scores = view<T>(scratch, count, shape.keys);
    scores.noalias() = by_query(q) * by_key(k).transpose();
    scores *= T(attention_scale(shape));
    for (Index i = 0; i < count; ++i) {
      const Index visible = visible_keys(shape, first + i);
      softmax_row(&scores(i, 0), visible, &scores(i, 0));
      scores.row(i).tail(shape.keys - visible).setZero();
    }
    return scores;
  }

  void apply_mask(Mask mask, MatrixView<T>& values) const {
    if (mask.rate == 0) return;
    mask.first_element += attention_row(shape, sequence, head, first) * shape.keys;
    run<T>(Dropout{mask, values.size(), values.data(), values.data()});
  }

  const AttentionShape& shape;
  Index sequence, head, first, count;
};

template <class T, class Visit>
void for_each_query_block(const AttentionShape& shape, Visit visit) {
  for (Index sequence = 0; sequence < shape.batch; ++sequence) {
    for (Index head = 0; head < shape.heads; ++head) {
      for (Index first = 0; first < shape.queries; first += kQueryBlock) {
        visit(QueryBlock<T>{shape, sequence, head, first, std::min(kQueryBlock, shape.queries - first)});
      }
    }
  }
}

template <class T>
void run(const AttentionForward& call) {
  const AttentionLayer& layer = call.layer;
  for_each_query_block<T>(layer.shape, [&](const QueryBlock<T>& block) {
    auto weights = block.weights(layer.q, layer.k, call.scratch);
    block.apply_mask(layer.mask, weights);
    block.by_query(call.out).noalias() = weights * block.by_key(layer.v);
  });
}

template <class T>
void run(const AttentionBackward& call) {
  const AttentionLayer& layer = call.layer;
  const Index keys = layer.shape.keys;
  for_each_query_block<T>(layer.shape, [&](const QueryBlock<T>& block) {
    auto weights = block.weights(layer.q, layer.k, call.scratch);
    auto d_scores = view<T>(call.scratch, block.count, keys, keys, weights.size());
    const auto d_out = block.by_query(call.d_out);
    d_scores.noalias() = d_out * block.by_key(layer.v).transpose();
    block.apply_mask(layer.mask, d_scores);
    run<T>(SoftmaxBackward{block.count, keys, weights.data(), d_scores.data(), d_scores.data()});
    d_scores *= T(attention_scale(layer.shape));
    block.apply_mask(layer.mask, weights);

    auto d_k = block.by_key(call.d_k), d_v = block.by_key(call.d_v);
    if (block.first == 0) {
      d_k.setZero();
      d_v.setZero();
    }
    block.by_query(call.d_q).noalias() = d_scores * block.by_key(layer.k);
    d_k.noalias() += d_scores.transpose() * block.by_query(layer.q);
    d_v.noalias() += weights.transpose() * d_out;
  });
}

template <class T>
void run(const AttentionWeights& call) {
  const AttentionShape& shape = call.shape;
  auto out = view<T>(call.out, shape.batch * shape.queries, shape.keys);
  out.setZero();
  for_each_query_block<T>(shape, [&](const QueryBlock<T>& block) {
    out.middleRows(block.sequence * shape.queries + block.first, block.count) +=
        block.weights(call.q, call.k, call.scratch) / T(shape.heads);
  });
}

}  // namespace tidegate::kernels::eigen
