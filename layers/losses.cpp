#include <tidegate/layers/losses.hpp>

#include <tidegate/core/operation.hpp>

namespace tidegate {
namespace {

/// Broadcasting here would quietly compare every forecast with every label.
Tensor error(const Tensor& forecast, const Tensor& actual) {
  expect(forecast.shape() == actual.shape(), "loss", "a forecast and actual values of one shape",
         {forecast, actual});
  return actual - forecast;
}

/// Ones that have the batch's rows, and no gradient.
Tensor ones_like(const Tensor& x) {
  const auto forward = [](Lowering& op) {
    op.emit(kernels::Fill{op.output(0), element_count(op.output_shape(0)), 1});
  };
  return apply({"ones_like", {x}, {x.shape()}, forward})[0];
}

}  // namespace

Loss weighted_loss(const Tensor& losses, const Tensor& weights) {
  if (!weights) return {sum(losses), sum(ones_like(losses))};
  expect(weights.shape() == losses.shape(), "loss", "a weight for each label", {losses, weights});
  return {sum(weights * losses), sum(weights)};
}

Loss mse_loss(const Tensor& forecast, const Tensor& actual, const Tensor& weights) {
  return weighted_loss(square(error(forecast, actual)), weights);
}

Loss mae_loss(const Tensor& forecast, const Tensor& actual, const Tensor& weights) {
  return weighted_loss(abs(error(forecast, actual)), weights);
}

Loss huber_loss(const Tensor& forecast, const Tensor& actual, double delta, const Tensor& weights) {
  return weighted_loss(huber(error(forecast, actual), delta), weights);
}

Loss pinball_loss(const Tensor& forecast, const Tensor& actual, double quantile, const Tensor& weights) {
  return mixed_loss(forecast, actual, {.mae_share = 0, .quantile = quantile}, weights);
}

Loss mixed_loss(const Tensor& forecast, const Tensor& actual, const LossMix& mix, const Tensor& weights) {
  expect(mix.quantile > 0 && mix.quantile < 1, "loss", "a quantile between 0 and 1", {});
  expect(mix.mae_share >= 0 && mix.mae_share <= 1, "loss", "a share of MAE from 0 to 1", {});
  const Tensor errors = error(forecast, actual), tilted = pinball(errors, mix.quantile);
  if (mix.mae_share == 0) return weighted_loss(tilted, weights);
  return weighted_loss(mix.mae_share * abs(errors) + (1 - mix.mae_share) * tilted, weights);
}

Loss gaussian_loss(const Tensor& mean, const Tensor& log_variance, const Tensor& actual,
                   const Tensor& weights) {
  expect(log_variance.shape() == mean.shape(), "loss", "a log-variance for each mean", {mean, log_variance});
  return weighted_loss(0.5 * (log_variance + square(error(mean, actual)) * exp(-1 * log_variance)), weights);
}

}  // namespace tidegate
