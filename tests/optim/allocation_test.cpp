#include <cstdlib>

#include <tidegate/layers/convolution.hpp>
#include <tidegate/layers/embedding.hpp>
#include <tidegate/layers/encoder.hpp>
#include <tidegate/tests/optim/allocation_count.hpp>
#include <tidegate/tests/optim/small_forecaster.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;
using namespace tidegate::testing;

TEST_CASE("the count sees every way to allocate") {
  void* volatile block = nullptr;
  CHECK(count_allocations([&] { block = std::malloc(8); }) == 1);
  std::free(block);
  CHECK(count_allocations([&] { block = ::operator new(8); }) == 1);
  ::operator delete(block);
  CHECK(count_allocations([&] { block = ::operator new(64, std::align_val_t{64}); }) == 1);
  ::operator delete(block, std::align_val_t{64});
}

TEST_CASE("training steps and forecasts allocate nothing on the simd back ends") {
  const int threads = GENERATE(1, 2);
  for (const std::string& name : kernels::cpu_backend_names()) {
    if (!name.starts_with("simd")) continue;
    CAPTURE(name, threads);
    SmallForecaster model(kernels::cpu_backend(name, threads));
    Program inference(model.weights, {.outputs = {model.forecast}});
    std::vector<float> forecast(model.forecast.count());
    const std::vector<float> label_weights(model.label_weights.count(), 0.5);
    // OpenMP starts its threads in the first run.
    model.step.run();

    const size_t in_training = count_allocations([&] {
      model.step.write(model.feed, model.rows);
      model.step.write(model.label_weights, label_weights);
      model.step.set_learning_rate(0.005);
      for (int step = 0; step < 3; ++step) model.step.run();
      model.step.take_progress();
    });
    const size_t in_inference = count_allocations([&] {
      inference.write(model.feed, model.rows);
      for (int run = 0; run < 2; ++run) inference.run();
      inference.read(model.forecast, forecast);
    });
    CHECK(in_training == 0);
    CHECK(in_inference == 0);
  }
}

TEST_CASE("attention and the layers around it allocate nothing on the simd back ends") {
  Parameters parameters(1);
  const Tensor slots = placeholder({9, 20}), label = placeholder({9, 6});
  const Tensor embedded = Embedding(parameters, "table", 3, 5)(slots);
  const auto [states, step_weights] = EncoderLayer(parameters, "encoder", {6, 2, 7, 0.1, true, true})(
      Conv1d(parameters, "conv", {5, 6, 3, 2, 1})(embedded));
  const auto [context, weights] = AdditiveAttention(parameters, "pool", 6, 6, 4)(states, mean(states, 1));
  for (const std::string& name : kernels::cpu_backend_names()) {
    if (!name.starts_with("simd")) continue;
    CAPTURE(name);
    const WeightsPtr placed = place(parameters.trainable(), kernels::cpu_backend(name, 1));
    TrainStep step(placed, mixed_loss(softmax(context), label));
    Program inference(placed, {.outputs = {step_weights, weights}});
    CHECK(count_allocations([&] {
            step.run();
            inference.run();
          }) == 0);
  }
}
