#include <tidegate/tests/optim/small_forecaster.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;
using namespace tidegate::testing;

namespace {

using Floats = std::vector<float>;

/// y = w x, with enough rows for two threads.
struct Line {
  static constexpr Index kBatch = 16;

  explicit Line(const kernels::BackendPtr& backend)
      : weights(place({w}, backend)),
        step(weights, mse_loss(linear(x, w), label, label_weights),
             {{.optimizer = Optimizer::adamw, .weight_decay = 0.1}, 0.125}) {}

  /// Takes a step with x = 1 and label 3, but for the last row's x, and returns the new w.
  float train(const Floats& row_weights = Floats(kBatch, 1), float last_x = 1) {
    Floats inputs(kBatch, 1);
    inputs.back() = last_x;
    step.write(x, inputs);
    step.write(label, Floats(kBatch, 3));
    step.write(label_weights, row_weights);
    step.run();
    weights->store();
    return w.item();
  }

  Tensor w = parameter({1, 1}, {1});
  Tensor x = placeholder({kBatch, 1}), label = placeholder({kBatch, 1}),
         label_weights = placeholder({kBatch, 1});
  WeightsPtr weights;
  TrainStep step;
};

Floats weights_after_an_epoch(const kernels::BackendPtr& backend, uint32_t dropout_seed) {
  SmallForecaster model(backend, dropout_seed);
  for (Index batch = 0; batch < SmallForecaster::kBatches; ++batch) model.step.run();
  return model.stored_weights();
}

}  // namespace

TEST_CASE("a batch with no weight, or with anything not finite, is skipped and leaves no trace") {
  const std::string name = GENERATE(from_range(kernels::cpu_backend_names()));
  const int threads = GENERATE(1, 2);
  CAPTURE(name, threads);
  Line line(kernels::cpu_backend(name, threads)), undisturbed(kernels::cpu_backend(name, threads));
  const float before = line.train();
  REQUIRE(before == undisturbed.train());
  CHECK(line.step.take_progress().loss == 4);

  CHECK(line.train(Floats(Line::kBatch, 0)) == before);
  const TrainStep::Progress weightless = line.step.take_progress();
  CHECK(std::isnan(weightless.loss));
  CHECK(weightless.diverged == 0);

  for (const float bad : {NAN, INFINITY}) CHECK(line.train(Floats(Line::kBatch, 1), bad) == before);
  const float after = line.train();
  CHECK(after > before);
  CHECK(after == undisturbed.train());
  const TrainStep::Progress progress = line.step.take_progress();
  CHECK(progress.diverged == 2);
  CHECK(progress.loss == Approx((3 - before) * (3 - before)));
  CHECK(line.step.take_progress().diverged == 0);
}

TEST_CASE("the reported loss is pooled over steps by weight, and rows of weight zero do not count") {
  Line line(kernels::cpu_backend("", GENERATE(1, 2)));
  line.step.set_learning_rate(0);
  Floats row_weights(Line::kBatch, 1);
  row_weights.back() = 0;
  line.train(row_weights, 100);
  std::ranges::fill(row_weights, 0);
  row_weights.back() = 5;
  CHECK(line.train(row_weights, 2) == 1);
  CHECK(line.step.take_progress().loss == (15 * 4 + 5 * 1) / 20.0);
}

TEST_CASE("a repeated run gives the same weights, bit for bit") {
  const std::string name = GENERATE(from_range(kernels::cpu_backend_names()));
  const int threads = GENERATE(1, 2);
  CAPTURE(name, threads);
  const auto backend = kernels::cpu_backend(name, threads);
  const Floats weights = weights_after_an_epoch(backend, 1);
  CHECK((weights == weights_after_an_epoch(backend, 1)));
  CHECK((weights != weights_after_an_epoch(backend, 2)));
}

TEST_CASE("a loss that depends on no parameter is refused") {
  CHECK_THROWS_WITH(TrainStep(place({}), weighted_loss(placeholder({4}))), mentions("TrainStep:"));
}
