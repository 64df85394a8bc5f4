#include <tidegate/models/backtest.hpp>
#include <tidegate/tests/models/samples.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>

namespace {

constexpr const char* kAutoTask = "model=auto lookback=auto learning_rate=0.01 ";

std::string months(int count) {
  return csv("month,y", count, [](int month) {
    return fmt::format("{}-{:02},{}", 2020 + month / 12, month % 12 + 1, 100 + 2 * month + wiggle(month));
  });
}

}  // namespace

TEST_CASE("a blend forecasts the weighted mean of what its members forecast alone") {
  const FitResult result = fit_text(load_file(), kAutoTask);
  std::vector<Member> members;
  std::vector<double> mean(4);
  const double count = static_cast<double>(result.candidates.size());
  for (const Candidate& candidate : result.candidates) {
    const double weight = (static_cast<double>(members.size()) + 1) / (count * (count + 1) / 2);
    members.push_back({candidate.name, weight, candidate.trained.model});
    const Forecast own = predict(candidate.trained.model, parse_table(load_file()));
    for (size_t step = 0; step < mean.size(); ++step) mean[step] += weight * own.traces[0].forecast[step];
  }
  const ScratchFolder folder;
  Model(result.model.settings(), members).save(folder / "model");
  const Forecast blended = predict(Model::load(folder / "model"), parse_table(load_file()));
  for (size_t step = 0; step < mean.size(); ++step)
    CHECK(blended.traces[0].forecast[step] == Approx(mean[step]).margin(1e-3));

  double weights = 0;
  for (const Member& member : result.model.members()) weights += member.weight;
  CHECK(weights == Approx(1));
  CHECK_THAT(joined(result.notes), mentions("auto blends"));
}

TEST_CASE("auto's candidates are judged by their true validation error, and a far worse one is left out") {
  const Settings settings = quick_settings(kAutoTask + std::string("candidates=naive,ridge retrain=false"));
  const auto wave = [](int row) {
    return fmt::to_string(50 + 20 * std::sin(row * 0.2618) + 0.01 * wiggle(row));
  };
  const Tables tables = prepare_tables(parse_table(hourly("y", 400, wave)), settings);
  const Trained trained = fit_model(settings, tables);
  for (const Candidate& candidate : trained.candidates) {
    const Scores scores =
        score(candidate.trained.model, tables, trained.windows.validation, 1, kernels::cpu_backend());
    CHECK(candidate.validation_error == Approx(scores.scaled_mae).epsilon(1e-3));
  }
  REQUIRE(trained.model.members().size() == 1);
  CHECK(trained.model.members()[0].name == "ridge");
  CHECK_THAT(joined(trained.notes), mentions("auto chose ridge"));
}

TEST_CASE("auto's resolved settings repeat the run, and its networks do not depend on the threads") {
  const FitResult first = fit_text(load_file(), kAutoTask);
  const Settings resolved = make_settings(parse_yaml_settings(to_yaml(first.model.settings()), "config"));
  CHECK(fit(parse_table(load_file()), resolved).model.serialize() == first.model.serialize());
  const FitResult alone = fit_text(load_file(), kAutoTask + std::string("threads=1"));
  for (size_t i = 0; i < first.candidates.size(); ++i)
    CHECK(alone.candidates[i].trained.training.best_loss == first.candidates[i].trained.training.best_loss);
}

TEST_CASE("auto stays near naive on a random walk") {
  Random random(GENERATE(1, 2, 3));
  double level = 0;
  const std::string text = hourly("y", 1500, [&](int) { return fmt::to_string(level += random.normal()); });
  const Scoreboard board = fit_text(text, "model=auto lookback=auto epochs=6").test;
  CHECK(board.model.scores.mae < 1.03 * board.baselines[0].scores.mae);
}

TEST_CASE("auto forecasts from 36 months, without a test part where none fits") {
  const FitResult short_horizon = fit_text(months(36), kAutoTask + std::string("horizon=3"));
  CHECK(short_horizon.test.model.scores.labels > 0);
  CHECK_THAT(joined(short_horizon.notes), mentions("No network was tried"));
  const FitResult year = fit_text(months(36), kAutoTask + std::string("horizon=12"));
  CHECK_THAT(joined(year.notes), mentions("too few rows for a test part"));
  CHECK(year.forecast.traces[0].times.back() == "2023-12-01T00:00:00");
  for (const double value : year.forecast.traces[0].forecast) CHECK(value == Approx(190).margin(35));
  CHECK_THAT(refusal([] { fit_text(months(20), kAutoTask + std::string("horizon=12")); }),
             mentions("Too few rows"));
}

TEST_CASE("a blend is refitted, continued and backtested like any model") {
  const ScratchFolder folder;
  const std::string words = kAutoTask + std::string("ridge=false candidates=mlp,gru:lookback=12,naive ");
  const FitResult plain = fit_text(load_file(), words),
                  refitted = fit_text(load_file(), words + "refit=true");
  CHECK(refitted.test.model.scores.mae == plain.test.model.scores.mae);
  CHECK(refitted.forecast.to_csv() != plain.forecast.to_csv());
  CHECK(backtest(plain.model, parse_table(load_file())).scores.model.scores.mae ==
        Approx(plain.test.model.scores.mae).epsilon(0.1));

  plain.model.save(folder / "model");
  const auto resume = [&](const char* epochs) {
    std::vector<Assignment> assignments = continue_from(folder / "model");
    assignments.push_back({"epochs", {epochs}});
    return fit(parse_table(load_file(700)), make_settings(assignments));
  };
  const FitResult untouched = resume("0"), trained = resume("5");
  CHECK(untouched.forecast.to_csv() == predict(plain.model, parse_table(load_file(700))).to_csv());
  CHECK(trained.blend_error < untouched.blend_error);
}

TEST_CASE("stopping a blend leaves a model that forecasts") {
  FitObserver observer;
  observer.after_step = [](int, int, double) { return false; };
  const FitResult result =
      fit_text(load_file(), kAutoTask + std::string("epochs=100000 patience=0"), observer);
  CHECK_THAT(joined(result.notes), mentions("was stopped"));
  CHECK(result.test.model.scores.mae < result.test.baselines[0].scores.mae);
}

TEST_CASE("bad candidates are refused by name") {
  const auto refused = [](const std::string& list) {
    return refusal([&] { fit_text(load_file(), kAutoTask + ("candidates=" + list)); });
  };
  CHECK_THAT(refused("gru,auto"), mentions("auto itself"));
  CHECK_THAT(refused("mpl"), mentions("mlp"));
  CHECK_THAT(refused("gru:horizon=2"), mentions("forecast.horizon"));
  CHECK_THAT(refused("gru:lookback=5000"), mentions("Too few rows"));
}

TEST_CASE(
    "the head for every step and cycle_linear copy the same point of the last season, after a gap too") {
  // The pattern is redrawn every 40 cycles, so neither the calendar nor the weights can hold it.
  const auto pattern = [](int row) { return fmt::to_string(Random(row / 200 * 5 + row % 5).normal()); };
  const std::string words =
      GENERATE("model=mlp", "model=gru gap=3 horizon=7", "model=cycle_linear gap=3 horizon=7");
  const Scoreboard board =
      fit_text(hourly("y", 3000, pattern),
               "season=5 lookback=10 ridge=false calendar=false learning_rate=0.02 epochs=6 " + words)
          .test;
  CHECK(board.model.scores.mae < 0.25 * board.baselines[0].scores.mae);
}

TEST_CASE("auto gives way to ridge where the truth is linear, and to naive where validation is flat") {
  Random random(1);
  const auto wave = [&](int row) { return fmt::to_string(std::sin(row * 0.2618) + 0.1 * random.normal()); };
  const Scoreboard board = fit_text(hourly("y", 1300, wave), "model=auto lookback=auto epochs=6").test;
  CHECK(board.model.scores.mae < 1.03 * board.best_baseline().scores.mae);
  const auto late = [](int row) { return row < 350 ? "0" : fmt::to_string(100 + wiggle(row)); };
  CHECK(fit_text(hourly("y", 400, late), kAutoTask).model.members().at(0).name == "naive");
}

TEST_CASE("a second training that goes wrong is discarded") {
  // The validation part dwarfs the training part, and float sums lose what the first fit had found.
  const auto soaring = [](int row) { return fmt::to_string(std::exp(row / 40.0)); };
  const Scoreboard board = fit_text(hourly("y", 700, soaring), kAutoTask + std::string("horizon=6")).test;
  CHECK(board.model.scores.mae < 1e-3 * board.baselines[0].scores.mae);
}

TEST_CASE("gated_mlp sees how rough an input has been, which the means of mlp hide") {
  const auto x = [](int row) { return Random(row + 100).normal(); };
  const std::string text = hourly("y,x", 3000, [&](int row) {
    double moves = 0;
    for (int age = 8; age < 16; ++age) moves += std::abs(x(row - age) - x(row - age - 1));
    return fmt::format("{},{}", std::log(moves), x(row));
  });
  const auto error = [&](const std::string& model) {
    return fit_text(text,
                    "lookback=16 horizon=1 ridge=false calendar=false dropout=0 epochs=20 model=" + model)
        .test.model.scores.scaled_mae;
  };
  CHECK(error("gated_mlp") < 0.3 * error("mlp"));
}

TEST_CASE("a spike in an earlier season does not come back in the forecast") {
  const auto file = [](double spike) {
    return hourly("y", 1000, [=](int row) {
      return fmt::to_string(std::sin(row * std::numbers::pi / 12) + 0.05 * Random(row).normal() +
                            (row == 1001 - 3 * 24 ? spike : 0));
    });
  };
  const Model model =
      fit_text(file(0), "model=mlp ridge=false calendar=false lookback=168 epochs=5 learning_rate=0.01")
          .model;
  const auto forecast = [&](double spike) {
    return predict(model, parse_table(file(spike))).traces[0].forecast[1];
  };
  CHECK(forecast(200) == Approx(forecast(0)).margin(0.7));
}

TEST_CASE("auto tries a gated network only where there are many windows") {
  const auto [rows, gated] = GENERATE(table<int, int>({{400, 0}, {2000, 1}}));
  const FitResult result = fit_text(load_file(rows), kAutoTask);
  CHECK(std::ranges::count_if(result.candidates, &Candidate::is_network) == 4);
  CHECK(std::ranges::count_if(result.candidates, [](const Candidate& candidate) {
          return candidate.name.starts_with("gated_mlp");
        }) == gated);
}
