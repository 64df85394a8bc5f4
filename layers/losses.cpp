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

}  // namespace tidegate
