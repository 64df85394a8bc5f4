#include <cstdlib>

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
