#include <numeric>

#include <tidegate/models/compare.hpp>
#include <tidegate/models/settings/defaults.hpp>
#include <tidegate/tests/models/samples.hpp>
#include <tidegate/tests/optim/allocation_count.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>

namespace {

/// With no ridge start every epoch of this task gains, so the weights kept are trained ones.
constexpr const char* kLearns = "ridge=false learning_rate=0.01 ";

std::string model_file(const std::string& text, const std::string& words) {
  const Settings settings = quick_settings(words);
  return fit_model(settings, prepare_tables(parse_table(text), settings)).model.serialize();
}

}  // namespace

TEST_CASE("changing the test rows changes no weight, and changing a training row does") {
  // The test part starts at row 340, in the middle of a short gap.
  const std::string words =
      GENERATE(as<std::string>(), kLearns, "learning_rate=0.01", "preset=bigru features=x",
               "model=ridge lookback=auto", "model=seasonal_naive lookback=auto",
               "target=all scaler=robust lookback=auto", "model=auto lookback=auto");
  CAPTURE(words);
  const std::string original = model_file(load_file(), words);
  CHECK(model_file(load_file(400, 340), words) == original);
  CHECK(model_file(load_file(400, 270), words) != original);
}

TEST_CASE("a repeated run is identical, and another seed is not") {
  const FitResult first = fit_text(load_file(), kLearns), second = fit_text(load_file(), kLearns);
  REQUIRE(first.training.best_epoch > 0);
  CHECK(first.model.serialize() == second.model.serialize());
  CHECK(first.test.model.scores.mae == second.test.model.scores.mae);
  CHECK(fit_text(load_file(), kLearns + std::string("seed=1")).test.model.scores.mae !=
        first.test.model.scores.mae);
}

TEST_CASE("the resolved settings repeat the run") {
  const FitResult first = fit_text(load_file(), "lookback=auto hidden=auto learning_rate=0.0123456789");
  const Settings resolved = make_settings(parse_yaml_settings(to_yaml(first.model.settings()), "config"));
  CHECK(resolved.lookback == 92);
  CHECK(fit(parse_table(load_file()), resolved).model.serialize() == first.model.serialize());
}

TEST_CASE("every model trains, saves, and reloads to the same forecast") {
  const ScratchFolder folder;
  for (const std::string& variant : zoo_variants()) {
    CAPTURE(variant);
    const Settings settings = quick_settings("ridge=false " + variant);
    const Tables tables = prepare_tables(parse_table(load_file(200)), settings);
    const Trained trained = fit_model(settings, tables);
    const Forecast forecast = predict(trained.model, tables, kernels::cpu_backend());
    trained.model.save(folder / "model");
    const Forecast reloaded = predict(Model::load(folder / "model"), parse_table(load_file(200)));
    CHECK(reloaded.to_csv() == forecast.to_csv());
    CHECK(reloaded.attention == forecast.attention);
    CHECK(forecast.traces[0].times.back() == written(kMonday + (203 + settings.gap) * kHour));
    if (trained.model.parameters().trainable_count() == 0) continue;
    CHECK(trained.training.epochs.back().validation_loss != trained.training.epochs.front().validation_loss);
  }
}

TEST_CASE("a forecast from any origin equals the forecast from the file cut there") {
  const std::string words =
      GENERATE(as<std::string>(), "learning_rate=0.01", "ridge=false strategy=recursive lookback=2",
               "model=seasonal_naive lookback=5");
  const Settings settings = quick_settings(words);
  const Tables tables = prepare_tables(parse_table(load_file()), settings);
  const Model model = fit_model(settings, tables).model;
  // A feature's gap is open at 351, and the target's has just closed at 341.
  const std::vector<int32_t> origins{341, 350, 351, 352};
  forecast_windows(model, tables, origins, kernels::cpu_backend(), [&](const WindowForecast& window) {
    const int32_t origin = window.origin;
    const std::vector<double>& values = window.values;
    CAPTURE(words, origin);
    const Forecast cut = predict(model, parse_table(load_file(origin + 1)));
    for (size_t i = 0; i < values.size(); ++i)
      CHECK(cut.traces[0].forecast[i] == Approx(values[i]).margin(1e-3));
  });
}

TEST_CASE("a recursive forecast is the one-step forecast, fed back") {
  const auto series = [](int rows, const std::vector<double>& more) {
    return hourly("y", rows + more.size(),
                  [&](int row) { return fmt::to_string(row < rows ? 9.0 * wiggle(row) : more[row - rows]); });
  };
  const Model model = fit_text(series(300, {}), "strategy=recursive ridge=false floor_at_zero=false").model;
  const std::vector<double> rolled = predict(model, parse_table(series(300, {}))).traces[0].forecast;
  for (int step = 1; step < 4; ++step) {
    const Forecast fed = predict(model, parse_table(series(300, {rolled.begin(), rolled.begin() + step})));
    CHECK(fed.traces[0].forecast[0] == Approx(rolled[step]).margin(0.01));
  }
}

TEST_CASE("no model's training step allocates") {
  const kernels::BackendPtr backend = kernels::cpu_backend({}, 2);
  if (!backend->name().starts_with("simd")) return;  // Eigen's products may allocate
  for (const std::string& variant : zoo_variants()) {
    CAPTURE(variant);
    const Settings settings = quick_settings(variant);
    if (find_network(settings.model.name) == nullptr) continue;
    const Tables tables = prepare_tables(parse_table(load_file()), settings);
    const Model model(resolve_settings(settings, *tables.data), tables.data->schema);
    const std::vector<int32_t> origins = make_windows(*tables.data, 12).train;
    const Batches batches(tables, model, 32, origins.size());
    TrainStep step = make_train_step(model, batches, place(model.parameters().trainable(), backend));
    batches.start(step, origins);
    step.run();
    CHECK(count_allocations([&] { step.run(); }) == 0);
  }
}

TEST_CASE("early stopping keeps the best weights") {
  const Settings settings = quick_settings(
      "ridge=false learning_rate=0.05 epochs=200 patience=2 retrain=false floor_at_zero=false");
  const Tables tables = prepare_tables(parse_table(load_file()), settings);
  const Trained trained = fit_model(settings, tables);
  const TrainingLog& log = trained.training;
  REQUIRE(log.end == TrainingLog::End::no_gain);
  CHECK(std::ssize(log.epochs) == log.best_epoch + 2);
  const Scores kept =
      score(trained.model, tables, make_windows(*tables.data, 12).validation, 1, kernels::cpu_backend());
  CHECK(kept.scaled_mae == Approx(log.epochs[log.best_epoch - 1].validation_loss).epsilon(1e-4));
}

TEST_CASE("a loss that turns non-finite ends training at the best weights, with a note") {
  const FitResult result =
      fit_text(load_file(), "optimizer=sgd learning_rate=1e9 clip_norm=0 loss=mse epochs=9");
  CHECK(result.training.end == TrainingLog::End::diverged);
  CHECK_THAT(joined(result.notes), mentions("no longer finite"));
  CHECK(result.forecast.traces[0].forecast == fit_text(load_file(), "epochs=0").forecast.traces[0].forecast);
}

TEST_CASE("forecasts respect limits, and zero for a target that has never been below it") {
  const auto falling = [](int rows) {
    return hourly("y", rows, [](int row) { return fmt::to_string(300.5 - row); });
  };
  const Model model = fit_text(falling(300), "model=ridge").model;
  CHECK(predict(model, parse_table(falling(300))).traces[0].forecast[3] == 0);
  CHECK(predict(model, parse_table(falling(303))).traces[0].forecast[3] < -4);
  CHECK(fit_text(falling(300), "model=ridge limits=y=1:").forecast.traces[0].forecast[3] == 1);
}

TEST_CASE("a flat window and a constant series give finite forecasts") {
  const std::string text = hourly("y", 200, [](int row) { return row < 150 ? wiggle_text(row) : "5"; });
  CHECK(fit_text(text, "anchor=mean").training.end == TrainingLog::End::last_epoch);
  CHECK(fit_text(hourly("y", 200, [](int) { return "5"; })).forecast.traces[0].forecast ==
        std::vector<double>(4, 5));
}

TEST_CASE("shapes that cannot work are refused before training, by their settings") {
  const auto refused = [](const std::string& words) {
    return refusal([&] { fit_text(load_file(), words); });
  };
  CHECK_THAT(refused("model=transformer_bigru width=10 heads=4"),
             mentions("model.heads") && mentions("model.width"));
  CHECK_THAT(refused("model=segment_gru segment=13"), mentions("model.segment") && mentions("lookback"));
  CHECK_THAT(refused("lookback=1000000"), mentions("Too few rows"));
  const std::string patchy = hourly("y,x", 200, [](int row) {
    return wiggle_text(row) + "," + (row < 135 || row > 175 ? wiggle_text(row + 1) : "");
  });
  CHECK_THAT(refusal([&] { fit_text(patchy, "target=y,x"); }), mentions("no value of 'x'"));
  CHECK_THAT(refused("split=0.8,0,0.2"), mentions("validation part"));
}

TEST_CASE("a comparison has the scores of the single fits, and their spread") {
  const Settings base = quick_settings(kLearns);
  const Comparison comparison =
      compare(parse_table(load_file()), base, {parse_variant("gru:hidden=4", base)}, 2);
  const FitResult first = fit_text(load_file(), kLearns + std::string("model=gru hidden=4"));
  const double second =
      fit_text(load_file(), kLearns + std::string("model=gru hidden=4 seed=1")).test.model.scores.mae;
  REQUIRE(comparison.contenders.size() == 4);
  CHECK(comparison.contenders[0].mae == Approx((first.test.model.scores.mae + second) / 2));
  CHECK(comparison.contenders[0].mae_spread ==
        Approx(std::abs(first.test.model.scores.mae - second) / std::sqrt(2)));
  CHECK(comparison.contenders[3].mae == first.test.baselines[2].scores.mae);
  CHECK_THAT(refusal([&] { parse_variant("gru:horizon=2", base); }), mentions("forecast.horizon"));
}

TEST_CASE("peak_weight moves a forecast of noise to the weighted median") {
  // Scaled, the values are -0.65 and 1.53. With w = 2, the 30% of peaks weigh 0.3 * 4.06, which is over 0.7.
  Random random(1);
  const std::string text = hourly("y", 1500, [&](int) { return random.normal() > 0.52 ? "10" : "0"; });
  const auto mean_forecast = [&](const std::string& words) {
    const std::vector<double> values = fit_text(text,
                                                "model=mlp head=linear anchor=none ridge=false lookback=1 "
                                                "calendar=false epochs=8 learning_rate=0.02 " +
                                                    words)
                                           .forecast.traces[0]
                                           .forecast;
    return std::reduce(values.begin(), values.end()) / 4;
  };
  CHECK(mean_forecast("") < 2);
  CHECK(mean_forecast("peak_weight=2") > 8);
}

TEST_CASE("bf16 trains to nearly the same errors, or says that the kernels lack it") {
  const std::string words = "model=gru hidden=32 epochs=2 precision=";
  const FitResult exact = fit_text(load_file(), words + "fp32"),
                  rounded = fit_text(load_file(), words + "bf16");
  const double error = rounded.test.model.scores.mae, exact_error = exact.test.model.scores.mae;
  CHECK(error == Approx(exact_error).epsilon(0.01));
  CHECK((error != exact_error) == rounded.kernels.ends_with("-bf16"));
  CHECK((rounded.notes != exact.notes) != rounded.kernels.ends_with("-bf16"));
}
