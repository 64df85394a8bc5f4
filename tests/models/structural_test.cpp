#include <tidegate/models/backtest.hpp>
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

TEST_CASE("a structural model that reads all of its training part is refitted on fewer rows") {
  const std::string text = monthly(72, [](int month) { return 100 + 2 * month + 20 * season_at(month); });
  const Model model =
      fit_text(text, GENERATE("model=structural lookback=auto", "model=auto lookback=auto")).model;
  const Scoreboard board =
      backtest(model, parse_table(text), {.from = "2004-06-01", .refit_every = 12}).scores;
  CHECK(board.model.scores.mae < 0.2 * board.baselines[0].scores.mae);
}

TEST_CASE("the structural model learns the day of a shop that has no values at night") {
  const auto sales = [](int row) {
    return row % 24 < 6 ? "NA" : fmt::to_string(50 + 3 * wiggle(row % 24) + 0.1 * wiggle(row));
  };
  const Scoreboard board = fit_text(hourly("y", 1000, sales), "model=structural lookback=auto").test;
  CHECK(board.model.scores.mae < 0.2 * board.baselines[0].scores.mae);
}

TEST_CASE("a gap at the end of a short training part shortens the structural model's window") {
  const std::string text =
      hourly("y", 60, [](int row) { return row / 3 == 13 || row == 42 ? "NA" : wiggle_text(row); });
  CHECK(fit_text(text, "model=structural lookback=auto horizon=1").model.settings().lookback == 36);
  CHECK(fit_text(text, "model=auto lookback=auto horizon=1").test.model.scores.labels == 9);
}
