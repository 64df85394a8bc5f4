#include <tidegate/models/training/objective.hpp>

#include <algorithm>

#include <tidegate/models/anchor.hpp>

namespace tidegate {
namespace {

/// A quantile head learns the median and these two, whatever levels it is then calibrated to.
constexpr double kOuterQuantile = 0.1;

Loss named_loss(const std::string& name, const TrainSettings& train, const ModelOutput& output,
                const Tensor& actual, Tensor weights) {
  const Tensor& forecast = output.forecast;
  if (train.peak_weight > 0 && name == train.loss)
    weights = weights * (train.peak_weight * relu(actual) + 1.0);
  if (name == "gaussian") return gaussian_loss(forecast, 2 * log(output.above), actual, weights);
  if (name == "quantile") {
    const Tensor error = actual - forecast;
    return weighted_loss(pinball(error, 0.5) + pinball(error + output.below, kOuterQuantile) +
                             pinball(error - output.above, 1 - kOuterQuantile),
                         weights);
  }
  return point_loss(name, train, forecast, actual, weights);
}

/// [batch, steps, targets]. A far step, or one after a restless window, is mostly noise, and a network that
/// takes it at full weight learns that noise by heart before the signal. These weights are known at the
/// origin, so the best forecast stays the same.
Tensor clarity(const Model& model, const Tensor& history) {
  const Steps steps = model.steps_ahead();
  std::vector<float> nearness(steps.count);
  for (Index i = 0; i < steps.count; ++i) nearness[i] = static_cast<float>(steps.count) / (steps.first + i);
  const Index recent = std::min(steps.count, history.size(1));
  const Tensor targets = slice(slice(history, 1, -recent, recent), 2, 0, model.schema().target_count());
  const Tensor unrest = mean_step(abs(targets - mean_step(targets))) / training_deviations(model.schema());
  return constant({steps.count, 1}, std::move(nearness)) * exp(-0.7 * log(unrest + 0.1));
}

}  // namespace

Loss point_loss(const std::string& name, const TrainSettings& train, const Tensor& forecast,
                const Tensor& actual, const Tensor& weights) {
  if (name == "mse" || name == "gaussian") return mse_loss(forecast, actual, weights);
  if (name == "huber") return huber_loss(forecast, actual, train.huber_delta, weights);
  if (name == "pinball") return pinball_loss(forecast, actual, train.quantile, weights);
  if (name == "mixed") return mixed_loss(forecast, actual, {.quantile = train.quantile}, weights);
  return mae_loss(forecast, actual, weights);
}

Loss training_loss(const Model& model, const Batches& batches) {
  const TrainSettings& train = model.settings().train;
  const Steps steps = model.steps_ahead();
  const ModelOutput output = model.one_pass(batches.window(), train.level_noise);
  const Tensor actual = batches.labels(steps), observed = batches.weights(steps);
  if (!train.balance) return named_loss(train.loss, train, output, actual, observed);

  const Tensor weights = observed * clarity(model, batches.window().history);
  Loss loss = named_loss(train.loss, train, output, actual, weights);
  // The changes would pull any forecast that leans on purpose back to the middle.
  const bool is_centred = (train.loss == "mae" || train.loss == "mse") && train.peak_weight == 0;
  if (!is_centred || steps.count == 1) return loss;
  // A change is free of the errors that build up before it.
  const Index count = steps.count - 1;
  const Loss of_changes =
      point_loss(train.loss, train, last_changes(output.forecast, count), last_changes(actual, count),
                 slice(weights, 1, 1, count) * slice(observed, 1, 0, count));
  return {loss.total + of_changes.total, loss.weight + of_changes.weight};
}

Loss validation_loss(const Model& model, const Batches& batches) {
  const Settings& settings = model.settings();
  const Steps steps{settings.gap + 1, settings.horizon};
  return named_loss(monitored(settings.train), settings.train, model.forecast(batches.window()),
                    batches.labels(steps), batches.weights(steps));
}

}  // namespace tidegate
