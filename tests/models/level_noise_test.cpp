#include <tidegate/models/training/level_noise.hpp>
#include <tidegate/tests/models/samples.hpp>

TEST_CASE("level noise offsets the features and the year, by one draw for a whole window") {
  using Kind = InputColumn::Kind;
  const Schema schema{.columns = {{"y", Kind::target},
                                  {"x", Kind::number},
                                  {"sky", Kind::category},
                                  {"year_plan", Kind::future},
                                  {"day_sin", Kind::calendar},
                                  {"year_sin", Kind::calendar}}};
  constexpr Index kBatch = 4000;
  const Tensor zeros = full({kBatch, 2, 6}, 0);
  const LevelNoise noise(zeros, schema, 0.5);
  const Window window{noise.added_to(zeros), noise.added_to(full({kBatch, 1, 3}, 0))};
  const bool training = GENERATE(true, false);
  Program program(place({}), {.outputs = {window.history, window.future}, .training = training});
  program.run();
  const std::vector<double> history = program.values(window.history), future = program.values(window.future);
  for (Index column = 0; column < 6; ++column) {
    CAPTURE(training, column);
    double sum = 0, squares = 0, mismatch = 0;
    for (Index i = 0; i < kBatch; ++i) {
      const double offset = history[12 * i + column];
      sum += offset;
      squares += offset * offset;
      mismatch += std::abs(history[12 * i + 6 + column] - offset);
      if (column >= 3) mismatch += std::abs(future[3 * i + column - 3] - offset);
    }
    const double deviation = training && (column == 1 || column == 5) ? 0.5 : 0;
    CHECK(mismatch == 0);
    CHECK(std::abs(sum / kBatch) <= 0.06 * deviation);
    CHECK(std::sqrt(squares / kBatch) == Approx(deviation).epsilon(0.05));
  }
}

TEST_CASE("level noise changes training, and neither validation nor a forecast") {
  const std::string words = GENERATE("model=mlp ridge=false", "model=gru learning_rate=0.01");
  CHECK(fit_text(load_file(), words + " level_noise=1").training.epochs[1].train_loss !=
        fit_text(load_file(), words).training.epochs[1].train_loss);
  const std::string untrained = words + " head=linear epochs=0";
  const FitResult plain = fit_text(load_file(), untrained),
                  noisy = fit_text(load_file(), untrained + " level_noise=1");
  CHECK(noisy.training.best_loss == plain.training.best_loss);
  CHECK(noisy.forecast.to_csv() == plain.forecast.to_csv());
}
