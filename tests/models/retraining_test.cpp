#include <tidegate/models/backtest.hpp>
#include <tidegate/models/detail/second_training.hpp>
#include <tidegate/tests/models/samples.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>

TEST_CASE("--refit keeps the scores and the calibration, and learns from the test rows") {
  const std::string words = GENERATE("ridge=false learning_rate=0.01", "learning_rate=0.01", "model=ridge");
  CAPTURE(words);
  const FitResult plain = fit_text(load_file(), words),
                  refitted = fit_text(load_file(), words + " refit=true");
  CHECK(refitted.test.model.scores.mae == plain.test.model.scores.mae);
  CHECK(refitted.model.calibration.targets[0].by_step == plain.model.calibration.targets[0].by_step);
  CHECK(refitted.model.trained_until == written(kMonday + 399 * kHour));
  const Model other_end = fit_text(load_file(400, 340), words + " refit=true").model;
  CHECK(predict(other_end, parse_table(load_file())).to_csv() != refitted.forecast.to_csv());
  CHECK_THAT(refusal([&] { backtest(refitted.model, parse_table(load_file())); }),
             mentions("no whole horizon"));
}

TEST_CASE("--init goes on from a saved model, and is never tested on what that has seen") {
  const ScratchFolder folder;
  const FitResult first = fit_text(load_file(), "ridge=false learning_rate=0.01 refit=true");
  first.model.save(folder / "model");
  const auto resume = [&](int rows, const Assignment& change) {
    std::vector<Assignment> assignments = continue_from(folder / "model");
    assignments.push_back(change);
    return fit(parse_table(load_file(rows)), make_settings(assignments));
  };
  const FitResult untouched = resume(440, {"epochs", {"0"}});
  CHECK(untouched.forecast.to_csv() == predict(first.model, parse_table(load_file(440))).to_csv());
  // Of the 40 new rows, 70% are learnt from.
  CHECK(untouched.parts[1].start == written(kMonday + 428 * kHour));
  const FitResult longer = resume(600, {"epochs", {"3"}});
  CHECK(longer.training.best_loss < resume(600, {"epochs", {"0"}}).training.best_loss);
  CHECK(longer.test.baselines[1].lookback == 24);

  // With too few new rows the test part starts at row 348, but the saved model has seen up to row 399.
  const FitResult few = resume(410, {"epochs", {"0"}});
  CHECK(few.windows.test.front() == 399);
  CHECK(few.parts[2].windows == few.windows.test.size());
  CHECK(few.model.trained_until == first.model.trained_until);
  CHECK(resume(440, {"loss", {"pinball"}}).model.calibration.targets[0].by_step !=
        first.model.calibration.targets[0].by_step);

  CHECK_THAT(refusal([&] { resume(440, {"anchor", {"mean"}}); }), mentions("model.anchor"));
  CHECK_THAT(refusal([&] { resume(440, {"hidden", {"9"}}); }), mentions("--init"));
  CHECK_THAT(refusal([&] { resume(440, {"target", {"x"}}); }), mentions("--init"));
}

TEST_CASE(
    "an updated model reads files as its last one was read, and keeps its holidays without their file") {
  const ScratchFolder folder;
  const auto holidays = folder.write("holidays.txt", "2024-01-03\n2024-01-10\n");
  fit_text(load_file(), "holidays=" + holidays.string()).model.save(folder / "model");
  std::filesystem::remove(holidays);
  std::vector<Assignment> assignments = continue_from(folder / "model");
  assignments.push_back({"missing", {"12345"}});
  const auto data =
      folder.write("data.csv", load_file(500) + written(kMonday + 500 * kHour) + ",12345,1,true,sun\n");
  const FitResult updated = fit(data, make_settings(assignments));
  CHECK(predict(updated.model, data).to_csv() == updated.forecast.to_csv());
  CHECK(backtest(Model::load(folder / "model"), parse_table(load_file())).scores.baselines.size() == 3);
}

TEST_CASE("a long training goes on from its best weights, and still reads nothing of the test part") {
  const std::string words = "model=mlp ridge=false batch_size=4 epochs=25 patience=0 learning_rate=0.0003";
  TrainingLog second;
  FitObserver observer;
  observer.after_epoch = [&](const TrainingLog& log) {
    second = log;
    return true;
  };
  const FitResult result = fit_text(load_file(), words, observer);
  const TrainingLog& first = result.training;
  REQUIRE(first.best_epoch == 25);
  CHECK(second.epochs.size() == 15);
  CHECK(second.epochs[0].train_loss < 0.6 * first.epochs[0].train_loss);
  CHECK(fit_text(load_file(400, 340), words).model.serialize() == result.model.serialize());
}

TEST_CASE("extra epochs of a second training stay within the limit on epochs") {
  const auto [best, expected] = GENERATE(table<int, size_t>({{1, 3}, {3, 4}}));
  const Settings settings = quick_settings("model=mlp epochs=4 patience=0");
  const Tables tables = prepare_tables(parse_table(load_file()), settings);
  Trained trained = fit_model(settings, tables);
  trained.training.best_epoch = best;
  size_t epochs = 0;
  TrainingObserver observer;
  observer.after_epoch = [&](const TrainingLog& log) {
    epochs = log.epochs.size();
    return true;
  };
  REQUIRE(train_again(trained, tables, Through::validation, observer, nullptr, 2));
  CHECK(epochs == expected);
}
