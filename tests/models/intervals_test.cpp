#include <algorithm>

#include <tidegate/tests/models/samples.hpp>

namespace {

double width(const Trace& trace, size_t step, size_t band = 0) {
  return trace.bands[band].high[step] - trace.bands[band].low[step];
}

void check_nested(const Trace& trace) {
  for (size_t step = 0; step < trace.times.size(); ++step) {
    const std::array edges{trace.bands[1].low[step], trace.bands[0].low[step], trace.forecast[step],
                           trace.bands[0].high[step], trace.bands[1].high[step]};
    CHECK(std::ranges::is_sorted(edges));
  }
}

}  // namespace

TEST_CASE("a random walk's intervals are those of its closed form") {
  Random random(4);
  double level = 0;
  const std::string text = csv("y", 20000, [&](int) { return fmt::to_string(level += random.normal()); });
  const FitResult result = fit_text(text, "model=naive levels=95,80");
  for (size_t step = 0; step < 4; ++step) {
    CHECK(width(result.forecast.traces[0], step) == Approx(2 * 1.2816 * std::sqrt(step + 1)).epsilon(0.07));
    CHECK(width(result.forecast.traces[0], step, 1) == Approx(2 * 1.96 * std::sqrt(step + 1)).epsilon(0.07));
  }
  CHECK(result.test.model.scores.coverage.at(80) == Approx(0.8).margin(0.03));
  CHECK(result.test.model.scores.coverage.at(95) == Approx(0.95).margin(0.02));
}

TEST_CASE("a solar band is narrow at night, covers the day, and stays within what is possible") {
  Random random(5);
  const auto sun = [](int row) { return std::max(0.0, 40 * std::sin((row % 24 - 6) * 0.2618) - 1); };
  const std::string text = hourly(
      "y", 24 * 300, [&](int row) { return fmt::format("{:.3f}", sun(row) * random.uniform(0.4, 1)); });
  const Settings settings = quick_settings("model=seasonal_naive lookback=24 horizon=24 limits=y=:40");
  const Tables tables = prepare_tables(parse_table(text), settings);
  const Trained trained = fit_model(settings, tables);
  const Trace day = predict(trained.model, tables, kernels::cpu_backend()).traces[0];
  check_nested(day);
  CHECK(width(day, 2) < 0.15 * width(day, 12));
  CHECK(std::ranges::min(day.bands[1].low) == 0);
  CHECK(std::ranges::max(day.bands[1].high) <= 40);

  double sunlit = 0, covered = 0;
  forecast_windows(trained.model, tables, trained.windows.test, kernels::cpu_backend(),
                   [&](const WindowForecast& window) {
                     for (size_t i = 0; i < 24; ++i) {
                       sunlit += window.actual[i] > 0;
                       covered += window.actual[i] > 0 && window.actual[i] >= window.bands[0].low[i] &&
                                  window.actual[i] <= window.bands[0].high[i];
                     }
                   });
  CHECK(covered / sunlit == Approx(0.8).margin(0.06));
}

TEST_CASE("quantile and Gaussian heads widen their bands when an input says that noise is coming") {
  const std::string loss = GENERATE("quantile", "gaussian");
  CAPTURE(loss);
  const auto series = [](int last_alarm) {
    Random random(6);
    int alarm = 0;
    return csv("y,alarm", 3000, [&](int row) {
      const double y = random.normal() * (alarm == 1 ? 5 : 1);
      alarm = row == 2999 ? last_alarm : static_cast<int>(random.integer(0, 1));
      return fmt::format("{},{}", y, alarm);
    });
  };
  const FitResult result =
      fit_text(series(0), "horizon=1 lookback=2 epochs=6 learning_rate=0.01 dropout=0 loss=" + loss);
  const Trace alarmed = predict(result.model, parse_table(series(1))).traces[0];
  check_nested(alarmed);
  CHECK(width(alarmed, 0) / width(result.forecast.traces[0], 0) == Approx(5).epsilon(0.35));
  CHECK(result.test.model.scores.coverage.at(80) == Approx(0.8).margin(0.07));
}

TEST_CASE("the bands of intermittent demand stay on the scale of its values") {
  Random random(1);
  const std::string text = hourly("y", 700, [&](int) { return random.normal() > 1.3 ? "40" : "0"; });
  const FitResult result = fit_text(text, "model=mlp ridge=false horizon=6 epochs=10");
  for (const double high : result.forecast.traces[0].bands[1].high) CHECK(high < 80);
}

TEST_CASE("a band far ahead is not blown up by a short validation part") {
  Random random(2);
  const std::string text = csv("y", 1400, [&](int) { return fmt::to_string(random.normal()); });
  const FitResult result = fit_text(text, "model=naive horizon=28");
  // The error is the difference of two draws, at every step.
  const double exact = 2 * 1.96 * std::sqrt(2), last = width(result.forecast.traces[0], 27, 1);
  CHECK(last > exact);
  CHECK(last < 1.7 * exact);
}
