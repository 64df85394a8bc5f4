#pragma once

#include <tidegate/core/ops.hpp>

namespace tidegate {

/// A weighted mean, kept as its two sums so that threads can each take a part of the batch.
struct Loss {
  Tensor total, weight;

  Tensor mean() const { return total / weight; }
};

/// The mean of element-wise losses. Optional `weights` of the same shape leave labels out, or stress them.
Loss weighted_loss(const Tensor& losses, const Tensor& weights = {});

Loss mse_loss(const Tensor& forecast, const Tensor& actual, const Tensor& weights = {});
Loss mae_loss(const Tensor& forecast, const Tensor& actual, const Tensor& weights = {});
Loss huber_loss(const Tensor& forecast, const Tensor& actual, double delta = 1, const Tensor& weights = {});

}  // namespace tidegate
