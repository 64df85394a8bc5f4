// The harness is worth only as much as the mistakes that it catches.

#include <map>

#include <tidegate/kernels/cuda/common.cuh>
#include <tidegate/tests/cuda/comparisons.hpp>
#include <tidegate/tests/cuda/harness/harness.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;
using namespace tidegate::harness;
using namespace tidegate::kernels::cuda;
using namespace tidegate::testing;

namespace {

/// Runs `record` as a graph, on a buffer of 64 floats that it returns.
std::vector<float> run_graph(const std::function<void(Recorder&, float*)>& record) {
  const auto device = std::make_shared<Device>();
  std::vector<float> values(64);
  const size_t bytes = values.size() * sizeof(float);
  const kernels::Memory memory = device->allocate(bytes);
  device->clear(memory.get(), bytes);
  Recorder graph(device, {});
  const kernels::Executable run = graph.capture([&] { record(graph, floats(memory.get())); });
  run();
  device->copy(values.data(), memory.get(), bytes, cudaMemcpyDeviceToHost);
  return values;
}

std::vector<float> run_kernel(void (*kernel)(float*), const LaunchShape& shape) {
  return run_graph([&](Recorder& graph, float* out) { graph.launch(kernel, shape, out); });
}

__global__ void idle(float*) {}
__global__ void write_one(float* out) { *out = 1; }
__global__ void copy_first_to_second(float* out) { out[1] = out[0]; }

__global__ void read_a_slot_that_half_the_block_writes(float* out) {
  if (threadIdx.x < 32) shared_memory<float>()[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = shared_memory<float>()[threadIdx.x];
}

__global__ void write_shared_by_thread(float*) { shared_memory<float>()[threadIdx.x] = 0; }
__global__ void load_misaligned(float* out) { *quads(out) = *quads(out + 1); }

__global__ void barrier_for_some(float*) {
  if (threadIdx.x < 32) __syncthreads();
}

__global__ void shuffle_for_some(float* out) {
  if (threadIdx.x < 16) out[threadIdx.x] = from_partner(1.0F, 1);
}

/// Everything that a back end computes for a problem, in one list.
std::vector<double> outcome(const Problem& problem, const kernels::BackendPtr& backend) {
  const Problem::Result result = problem.solve(backend);
  std::vector<double> all;
  for (const auto& part : {result.outputs, result.gradients}) {
    for (const std::vector<double>& values : part) all.append_range(values);
  }
  return all;
}

using Run = std::function<std::vector<double>()>;

bool goes_wrong_without(const std::string& barrier, const Run& run) {
  const std::vector<double> right = run();
  return std::ranges::any_of(std::array{Order::forward, Order::reverse}, [&](Order order) {
    const Pretend pretend({.order = order, .deleted_barrier = barrier});
    return relative_error(run(), right) > 1e-4;
  });
}

}  // namespace

TEST_CASE("deleting any one barrier from the kernels gives a wrong result") {
  const kernels::BackendPtr backend = cuda_on_cpu();
  std::vector<Run> runs{[&] {
    Training training(backend, {});
    training.run();
    return training.result();
  }};
  for (const Case& family : cuda_cases()) {
    runs.emplace_back([&, problem = family.problem(0)] { return outcome(problem, backend); });
  }
  std::map<std::string, bool> caught;
  for (const Run& run : runs) {
    take_activity();
    run();
    for (const std::string& barrier : take_activity().barriers) {
      caught[barrier] = caught[barrier] || goes_wrong_without(barrier, run);
    }
  }
  CHECK(caught.size() >= 14);
  for (const auto& entry : caught) {
    CAPTURE(entry.first);
    CHECK(entry.second);
  }
}

TEST_CASE("shared memory that nothing wrote reads as NaN") {
  const std::vector<float> out = run_kernel(read_a_slot_that_half_the_block_writes, {1, 64, 256});
  CHECK(out[31] == 1);
  CHECK(std::isnan(out[32]));
}

TEST_CASE("a launch past the device's limits is refused") {
  CHECK_NOTHROW(run_kernel(idle, {1, 1024, 227 << 10}));
  const LaunchShape shape = GENERATE(LaunchShape{1, 1025}, LaunchShape{0, 32},
                                     LaunchShape{dim3(1, 65536), 32}, LaunchShape{1, 32, (227 << 10) + 1});
  CHECK_THROWS_WITH(run_kernel(idle, shape), mentions("past the device's limits"));
}

TEST_CASE("kernels that misuse memory, barriers or shuffles are reported") {
  CHECK_NOTHROW(run_kernel(write_shared_by_thread, {1, 64, 256}));
  CHECK_THROWS_WITH(run_kernel(write_shared_by_thread, {1, 64, 252}), mentions("end of shared memory"));
  CHECK_THROWS_WITH(run_kernel(load_misaligned, {1, 1}), mentions("misaligned"));
  CHECK_THROWS_WITH(run_kernel(barrier_for_some, {1, 64}), mentions("barrier that not all threads reach"));
  CHECK_THROWS_WITH(run_kernel(shuffle_for_some, {1, 32}), mentions("shuffle that not all 32 lanes reach"));
  CHECK_THROWS_WITH(run_graph([](Recorder& graph, float*) {
                      graph.launch(write_one, {1, 1}, graph.temporary<float>(3) + 3);
                    }),
                    mentions("past the end of an allocation"));
}

TEST_CASE("cuBLAS refuses a matrix that does not fit its allocation") {
  const auto square = [](Index side) {
    return run_graph([=](Recorder& graph, float* data) {
      graph.multiply(
          {side, side, side, {data, side, 1}, {data, side, 1}, graph.temporary<float>(side * side)});
    });
  };
  CHECK_NOTHROW(square(8));
  CHECK_THROWS_WITH(square(9), mentions("cuBLAS refused"));
}

TEST_CASE("branches of a graph that depend on each other give a result that depends on the order") {
  const Order order = GENERATE(Order::forward, Order::reverse);
  const Pretend pretend({.order = order});
  const std::vector<float> out = run_graph([](Recorder& graph, float* data) {
    graph.side_by_side(
        2, [&](Index task) { graph.launch(task == 0 ? write_one : copy_first_to_second, {1, 1}, data); });
  });
  CHECK(out[1] == (order == Order::forward ? 1 : 0));
}
