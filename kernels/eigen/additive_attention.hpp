#pragma once

// Additive attention, one sequence at a time.

#include <tidegate/kernels/eigen/rowwise.hpp>

namespace tidegate::kernels::eigen {

inline Workspace workspace(const AdditiveBackward& call) { return {.scratch = call.layer.shape.steps}; }

template <class T>
void run(const AdditiveForward& call) {
  const AdditiveLayer& layer = call.layer;
  const auto [batch, steps, width, units] = layer.shape;
  const T* score_weight = as<T>(layer.score_weight);
  for (Index row = 0; row < batch; ++row) {
    const auto query = row_at<T>(layer.query, row, units);
    auto weights = row_at<T>(layer.weights, row, steps), context = row_at<T>(call.context, row, width);
    weights.setZero();
    for (Index step = 0; step < steps; ++step) {
      const auto key = row_at<T>(layer.keys, row * steps + step, units);
      for (Index i = 0; i < units; ++i) weights[step] += score_weight[i] * additive_feature(key[i], query[i]);
    }
    softmax_row(weights.data(), steps, weights.data());
    context.setZero();
    for (Index step = 0; step < steps; ++step) {
      context += weights[step] * row_at<T>(layer.states, row * steps + step, width);
    }
  }
}

template <class T>
void run(const AdditiveBackward& call) {
  const AdditiveLayer& layer = call.layer;
  const auto [batch, steps, width, units] = layer.shape;
  const T* score_weight = as<T>(layer.score_weight);
  T* d_scores = as<T>(call.scratch);
  auto d_score_weight = row_at<T>(call.d_score_weight, 0, units);
  d_score_weight.setZero();
  for (Index row = 0; row < batch; ++row) {
    const auto weights = row_at<T>(layer.weights, row, steps), query = row_at<T>(layer.query, row, units);
    const auto d_context = row_at<T>(call.d_context, row, width);
    for (Index step = 0; step < steps; ++step) {
      d_scores[step] = (d_context * row_at<T>(layer.states, row * steps + step, width)).sum();
      row_at<T>(call.d_states, row * steps + step, width) = weights[step] * d_context;
    }
    softmax_row_backward(weights.data(), d_scores, steps, d_scores);

    auto d_query = row_at<T>(call.d_query, row, units);
    d_query.setZero();
    for (Index step = 0; step < steps; ++step) {
      const auto key = row_at<T>(layer.keys, row * steps + step, units);
      auto d_key = row_at<T>(call.d_keys, row * steps + step, units);
      for (Index i = 0; i < units; ++i) {
        const T feature = additive_feature(key[i], query[i]);
        d_score_weight[i] += d_scores[step] * feature;
        d_key[i] = additive_gradient(feature, score_weight[i], d_scores[step]);
      }
      d_query += d_key;
    }
  }
}

}  // namespace tidegate::kernels::eigen
