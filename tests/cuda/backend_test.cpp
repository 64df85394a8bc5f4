#include <tidegate/tests/cuda/comparisons.hpp>
#include <tidegate/tests/cuda/harness/harness.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;
using namespace tidegate::harness;
using namespace tidegate::testing;

TEST_CASE("a training step is one graph launch, with no copy and no allocation") {
  Training training(cuda_on_cpu(), {});
  take_activity();
  training.run();
  const Activity activity = take_activity();
  CHECK(activity.graph_launches == Training::kSteps);
  CHECK(activity.copies == 0);
  CHECK(activity.allocations == 0);
}

TEST_CASE("threads may share a back end, or have one each") {
  check_threads([] { return cuda_on_cpu(); });
}

TEST_CASE("a card that cannot be used is refused with the reason") {
  const auto [card, reason] = GENERATE(table<Card, std::string>({
      {{.driver_version = 0}, "No NVIDIA driver"},
      {{.driver_version = 12040}, "supports CUDA 12.4, and this build needs 13.0"},
      {{.count = 0}, "finds no GPU"},
      {{.capability = 70}, "compute capability is 7.0, and 7.5 or later"},
  }));
  const Pretend pretend({.card = card});
  CHECK_THROWS_AS(cuda_on_cpu(), kernels::DeviceUnavailable);
  CHECK_THROWS_WITH(cuda_on_cpu(), mentions(reason));
}

TEST_CASE("running out of memory says what to lower, and leaves the back end usable") {
  const kernels::BackendPtr backend = cuda_on_cpu();
  {
    // Room for the model, but not for the workspace that cuBLAS takes in the middle of a capture.
    const Pretend pretend({.card = {.memory_bytes = 4 << 20}});
    CHECK_THROWS_WITH(backend->allocate(5 << 20), mentions("Lower the batch size"));
    CHECK_THROWS_AS(Training(backend, {}), kernels::OutOfDeviceMemory);
  }
  check_against_float64(gru_of_width(5).problem(0), backend);
}

TEST_CASE("a model's memory goes back to the card") {
  const Pretend pretend({.card = {.memory_bytes = 128 << 20}});
  Training(cuda_on_cpu(), {}).run();
  CHECK_NOTHROW(cuda_on_cpu()->allocate(128 << 20));
}

TEST_CASE("a tensor too large for 32-bit indices is refused") {
  CHECK_THROWS_WITH(cuda_on_cpu()->compile({{{kernels::Fill{nullptr, Index{1} << 31, 0}}}}),
                    mentions("Lower the batch size"));
}
