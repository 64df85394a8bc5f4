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
/// Least where the forecast is that quantile of the actual values.
Loss pinball_loss(const Tensor& forecast, const Tensor& actual, double quantile, const Tensor& weights = {});

struct LossMix {
  double mae_share = 0.7;
  double quantile = 0.9;
};

/// mae_share * MAE + (1 - mae_share) * pinball. The default mix aims at the 0.57 quantile.
Loss mixed_loss(const Tensor& forecast, const Tensor& actual, const LossMix& mix = {},
                const Tensor& weights = {});

/// The negative log-likelihood of a normal distribution without its constant, as torch.nn.GaussianNLLLoss.
Loss gaussian_loss(const Tensor& mean, const Tensor& log_variance, const Tensor& actual,
                   const Tensor& weights = {});

}  // namespace tidegate
