// Defines an operation and a small model, trains it on a noisy wave, and forecasts the part it has not seen.

#include <cmath>
#include <cstdio>
#include <numeric>

#include <tidegate/tidegate.hpp>

using namespace tidegate;

constexpr Index kRows = 1000, kLookback = 24, kHorizon = 6, kBatch = 32, kBatches = 25;

/// x / (1 + |x|), from a function for its values and one for its gradient.
Tensor softsign(const Tensor& x) {
  const auto forward = [](CustomOperation::Arrays inputs, std::span<float> y) {
    for (size_t i = 0; i < y.size(); ++i) y[i] = inputs[0][i] / (1 + std::abs(inputs[0][i]));
  };
  const auto gradient = [](CustomOperation::Arrays inputs, std::span<const float> dy, size_t,
                           std::span<float> dx) {
    for (size_t i = 0; i < dx.size(); ++i) dx[i] = dy[i] / std::pow(1 + std::abs(inputs[0][i]), 2);
  };
  return custom({"softsign", forward, gradient}, {x}, x.shape());
}

/// A BiGRU's summary and its mean state, gated against each other, predict the change from the last value.
class GatedBiGru {
 public:
  explicit GatedBiGru(Parameters& parameters)
      : gru_(parameters, "gru", {.inputs = 1, .hidden = 16, .bidirectional = true}),
        gate_(parameters, "gate", gru_.width(), gru_.width()),
        head_(parameters, "head", gru_.width(), kHorizon) {}

  /// From [batch, lookback, 1] to [batch, horizon].
  Tensor operator()(const Tensor& history) const {
    const auto [states, last] = gru_(history);
    const Tensor average = mean(states, 1);
    const Tensor blend = average + gate_(last, Activation::sigmoid) * (last - average);
    return select(history, 1, -1) + head_(dropout(softsign(blend), 0.05));
  }

 private:
  Gru gru_;
  Linear gate_, head_;
};

void train(const GatedBiGru& model, const WeightsPtr& weights, const Tensor& table, Random& random) {
  // Windows are cut from the table at the rows that the feed names. The step is recorded once.
  const IndexFeed feed(kBatch, kBatches);
  const Tensor history = gather_windows(table, feed, {-kLookback, kLookback, 0, 1});
  const Tensor labels = reshape(gather_windows(table, feed, {0, kHorizon, 0, 1}), {kBatch, kHorizon});
  TrainStep step(weights, mse_loss(model(history), labels), {.learning_rate = 0.01});

  std::vector<int32_t> rows(kBatch * kBatches);
  std::ranges::iota(rows, kLookback);
  for (int epoch = 1; epoch <= 10; ++epoch) {
    random.shuffle(rows);
    step.write(feed, rows);
    for (Index batch = 0; batch < kBatches; ++batch) step.run();
    std::printf("epoch %2d  loss %.4f\n", epoch, step.take_progress().loss);
  }
}

int main() {
  Random random(1);
  std::vector<float> series(kRows);
  for (Index row = 0; row < kRows; ++row) {
    series[row] = std::sin(row / 3.0) + 0.5 * std::sin(row / 7.0) + 0.05 * random.normal();
  }

  Parameters parameters(1);
  const GatedBiGru model(parameters);
  const WeightsPtr weights = place(parameters.trainable());
  train(model, weights, constant({kRows, 1}, series), random);

  // A second program runs the same model, on the same weights, for one window.
  const Tensor window = placeholder({1, kLookback, 1}), forecast = model(window);
  Program program(weights, {.outputs = {forecast}});
  const auto recent = std::span(series).last(kLookback + kHorizon);
  program.write(window, recent.first(kLookback));
  program.run();

  const std::vector<double> values = program.values(forecast);
  double model_error = 0, naive_error = 0;
  for (Index step = 0; step < kHorizon; ++step) {
    const double actual = recent[kLookback + step];
    std::printf("step %td  forecast %6.3f  actual %6.3f\n", step + 1, values[step], actual);
    model_error += std::abs(values[step] - actual) / kHorizon;
    naive_error += std::abs(recent[kLookback - 1] - actual) / kHorizon;
  }
  std::printf("MAE %.3f, against %.3f for repeating the last value\n", model_error, naive_error);
  return model_error < naive_error ? 0 : 1;
}
