#include <tidegate/tests/models/samples.hpp>

TEST_CASE("the balanced loss is the documented weighted mean of errors and errors of changes") {
  const bool balance = GENERATE(false, true);
  const int gap = GENERATE(0, 2);
  // Untrained, this network repeats the last value.
  const FitResult result = fit_text(
      hourly("y", 200, wiggle_text),
      fmt::format("model=mlp ridge=false epochs=1 learning_rate=1e-12 gap={} balance={}", gap, balance));
  const double deviation = result.model.schema().columns[0].deviation;
  const auto y = [&](int row) { return wiggle(row) / deviation; };
  double total = 0, weights = 0;
  for (const int origin : result.windows.train) {
    double level = 0, unrest = 0;
    for (int age = 0; age < 4; ++age) level += y(origin - age) / 4;
    for (int age = 0; age < 4; ++age) unrest += std::abs(y(origin - age) - level) / 4;
    for (int step = gap + 1; step <= gap + 4; ++step) {
      const double weight = balance ? std::pow(unrest + 0.1, -0.7) / step : 1;
      total += weight * std::abs(y(origin + step) - y(origin));
      weights += weight;
      if (!balance || step == gap + 1) continue;
      total += weight * std::abs(y(origin + step) - y(origin + step - 1));
      weights += weight;
    }
  }
  CHECK(result.training.epochs[0].train_loss == Approx(total / weights).epsilon(1e-4));
}
