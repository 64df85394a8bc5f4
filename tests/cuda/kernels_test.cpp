#include <tidegate/tests/cuda/comparisons.hpp>
#include <tidegate/tests/cuda/harness/harness.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;
using namespace tidegate::harness;
using namespace tidegate::testing;

TEST_CASE("every CUDA kernel agrees with float64, in every order of threads") {
  const Order order = GENERATE(Order::forward, Order::reverse, Order::shuffled);
  CAPTURE(order);
  const Pretend pretend({.order = order});
  check_cases(cuda_on_cpu());
}

TEST_CASE("the per-step GRU kernels agree with float64 at every width") {
  check_cases(cuda_on_cpu({.persistent_gru = false}), "gru");
}

TEST_CASE("the kernels fit the smallest card, where threads take more elements and weights stay in memory") {
  const Pretend pretend({.card = {.capability = 75, .multiprocessors = 1, .shared_bytes = 64 << 10}});
  check_cases(cuda_on_cpu(), "", 1);
}

TEST_CASE("whole training steps of a BiGRU match the CPU's, and repeat bit for bit in any order") {
  check_training(cuda_on_cpu({.persistent_gru = GENERATE(true, false)}));
}
