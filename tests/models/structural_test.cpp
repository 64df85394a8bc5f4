#include <tidegate/tests/models/samples.hpp>

#include <numbers>

namespace {

std::string monthly(int count, const std::function<double(int)>& value) {
  return csv("month,y", count, [&](int month) {
    return fmt::format("{}-{:02},{}", 2000 + month / 12, month % 12 + 1, value(month));
  });
}

double season_at(int month) { return std::sin(month * std::numbers::pi / 6) + (month % 12 == 11 ? 1 : 0); }

}  // namespace

TEST_CASE("on a wandering level under noise, the structural model errs as little as the Kalman filter") {
  Random random(GENERATE(1, 2));
  // The filter's steady state, where the level's variance is a quarter of the noise's.
  const double kept = (2.25 - std::sqrt(0.25 * 0.25 + 1)) / 2;
  double level = 0, estimate = 0;
  std::vector<double> best_errors;
  const std::string text = hourly("y", 3000, [&](int) {
    level += 0.5 * random.normal();
    const double value = level + random.normal();
    best_errors.push_back(std::abs(value - estimate));
    estimate = kept * estimate + (1 - kept) * value;
    return fmt::to_string(value);
  });
  const FitResult result = fit_text(text, "model=structural lookback=40 season=1 horizon=1");
  double best = 0;
  for (const int origin : result.windows.test) best += best_errors[origin + 1];
  CHECK(result.test.model.scores.mae == Approx(best / result.windows.test.size()).epsilon(0.02));
}

TEST_CASE("the structural model carries on a trend and a season from four years, after a gap too") {
  const auto truth = [](int month) { return 100 + 2 * month + 20 * season_at(month); };
  Random random(1);
  const std::string text = monthly(72, [&](int month) { return truth(month) + random.normal(); });
  const int gap = GENERATE(0, 3);
  const FitResult result = fit_text(text, fmt::format("model=structural lookback=auto gap={}", gap));
  for (int step = 0; step < 4; ++step)
    CHECK(result.forecast.traces[0].forecast[step] == Approx(truth(72 + gap + step)).margin(3));
}

TEST_CASE("auto weighs the structural model on the scale that explains the series") {
  const bool multiplies = GENERATE(false, true);
  Random random(1);
  const std::string text = monthly(120, [&](int month) {
    const double sum = 0.02 * month + 0.2 * season_at(month) + 0.02 * random.normal();
    return multiplies ? std::exp(sum) : 1 + 3 * sum;
  });
  const FitResult result =
      fit_text(text, "model=auto lookback=auto horizon=12 candidates=structural,structural:transform=log");
  REQUIRE(result.model.members().size() == 1);
  CHECK(result.model.members()[0].model.settings().model.transform == (multiplies ? "log" : "none"));
}

TEST_CASE("with a flat series or a window of one step, the structural model repeats the last value") {
  const FitResult flat = fit_text(monthly(60, [](int) { return 7; }), "model=structural");
  for (const double value : flat.forecast.traces[0].forecast) CHECK(value == Approx(7));
  const FitResult blind = fit_text(monthly(60, wiggle), "model=structural lookback=1");
  for (const double value : blind.forecast.traces[0].forecast) CHECK(value == Approx(wiggle(59)));
}
