#include <tidegate/tests/models/samples.hpp>

TEST_CASE("scores are pooled over observed labels, as worked out by hand") {
  // Ten training rows, two validation rows, and the test rows 4, NA, 0, 10.
  const std::vector<std::string> cells{"1", "3", "1", "3", "1", "3",  "1", "3",
                                       "1", "3", "1", "2", "4", "NA", "0", "10"};
  const std::string text = hourly("y", 16, [&](int row) { return cells[row]; });
  const Scores scores =
      fit_text(text, "model=naive lookback=auto horizon=2 split=10,2,4 limits=y=0:20").test.model.scores;
  // Forecast and actual: (2, 4) and (2, NA); (4, NA) and (4, 0); (4, 0) and (4, 10).
  CHECK(scores.labels == 4);
  CHECK(scores.zero_labels == 2);
  CHECK(scores.mae == Approx((2 + 4 + 4 + 6) / 4.0));
  CHECK(scores.rmse == Approx(std::sqrt((4 + 16 + 16 + 36) / 4.0)));
  CHECK(scores.mape == Approx(100 * (0.5 + 0.6) / 2));
  CHECK(scores.smape == Approx(100 * (4 / 6.0 + 2 + 2 + 12 / 14.0) / 4));
  CHECK(scores.mase == Approx(4 / 2.0));
  CHECK(scores.r2 == Approx(1 - 72 / 67.0));
  CHECK(scores.scaled_mse == Approx(18));
  CHECK(scores.mae_of_limit == Approx(0.2));
  CHECK(scores.per_step[0].mae == Approx(3));
  CHECK(scores.per_step[1].rmse == Approx(std::sqrt(26)));
}

TEST_CASE("several targets are scored one by one, each on its own scale") {
  const std::string text =
      hourly("y,big", 200, [](int row) { return fmt::format("{},{}", wiggle(row), 1000 * wiggle(row)); });
  const Scores scores = fit_text(text, "model=naive target=y,big").test.model.scores;
  CHECK(scores.per_target[1].mae == Approx(1000 * scores.per_target[0].mae));
  CHECK(scores.scaled_mae == Approx(scores.per_target[0].scaled_mae));
}

TEST_CASE("seasonal naive takes the season that validates best, and repeats it past one cycle") {
  const int season = GENERATE(24, 168);
  const auto value = [&](int row) {
    return wiggle(row % season) + row % season + (season == 24 ? 0.01 * row : 0);
  };
  const std::string text = hourly("y", 900, [&](int row) { return fmt::to_string(value(row)); });
  const FitResult result = fit_text(text, "model=seasonal_naive lookback=auto horizon=30");
  CHECK(result.model.settings().lookback == season);
  for (int step = 0; step < 30; ++step) {
    CHECK(result.forecast.traces[0].forecast[step] ==
          Approx(value(900 - season + step % season)).margin(1e-3));
  }
}

TEST_CASE("ridge finds a known linear law, and missing labels do not bend it") {
  const double missing_share = GENERATE(0.0, 0.3);
  Random random(1);
  // The target is 20 + 5 x of the step before, so a forecast needs no target history.
  double x = 0;
  const std::string text = csv("y,x", 3000, [&](int row) {
    const double y = 20 + 5 * std::exchange(x, row == 2999 ? 1 : random.uniform(-1, 1));
    return fmt::format("{},{}", row < 2900 && random.uniform() < missing_share ? "NA" : fmt::to_string(y), x);
  });
  const FitResult result = fit_text(text, "model=ridge horizon=1 lookback=3");
  CHECK(result.test.model.scores.mae < 0.02);
  CHECK(result.forecast.traces[0].forecast[0] == Approx(25).margin(0.03));
}

TEST_CASE("the ridge baseline reads the calendar even beside a preset that does not") {
  const std::string text = hourly("y", 1500, [random = Random(2)](int row) mutable {
    return fmt::to_string((row % 24 == 8 || row % 24 == 17 ? 10 : 0) + random.normal());
  });
  const FitResult result = fit_text(text, "preset=bigru epochs=0");
  CHECK(result.model.schema().width() == 1);
  // The noise alone has an MAE of 0.80, and yesterday's value one of 1.13.
  CHECK(result.test.best_baseline().name == "ridge");
  CHECK(result.test.best_baseline().scores.mae < 0.95);
}

TEST_CASE("by default a drifting series is forecast about as well as by its last value") {
  Random random(3);
  double level = 0;
  const std::string text = csv("y", 1500, [&](int) { return fmt::to_string(level += random.normal()); });
  const FitResult result = fit_text(text, "epochs=3");
  CHECK(result.test.model.scores.mae < 1.05 * result.test.baselines[0].scores.mae);
}

TEST_CASE("beside a model that is trained again, so is the ridge baseline") {
  const FitResult result = fit_text(load_file(), "model=auto candidates=ridge");
  REQUIRE(result.retrained);
  CHECK(result.test.model.scores.mae == Approx(result.test.baselines[2].scores.mae));
  CHECK(result.test.model.scores.mae !=
        Approx(fit_text(load_file(), "model=ridge lookback=auto").test.model.scores.mae));
}

TEST_CASE("rows without dates get the seasons that their training part shows") {
  const auto fitted = [](int first_seasonal_row) {
    const std::string text = csv("y", 1200, [=](int row) {
      const double pattern = 10 * std::sin(row * std::numbers::pi / 4) + (row % 56 >= 40 ? 6 : 0);
      return std::to_string((row >= first_seasonal_row ? pattern : 0) + 0.3 * Random(row).normal());
    });
    return fit_text(text, "model=ridge features=none");
  };
  const FitResult seasonal = fitted(0);
  CHECK(seasonal.model.settings().season == 8);
  CHECK(seasonal.test.baselines[1].lookback == 56);
  CHECK(Schema::from_json(seasonal.model.schema().to_json()).seasons() == std::vector{8, 56});
  // A later file may start anywhere in the season.
  CHECK(seasonal.model.calibration.targets[0].by_season.size() == 1);
  CHECK(fitted(840).model.settings().season == 1);
}
