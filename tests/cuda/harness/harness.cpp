#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <random>
#include <utility>

#include <tidegate/kernels/detail/cuda_module.hpp>
#include <tidegate/tests/cuda/harness/machine.hpp>

namespace tidegate::harness {
namespace {

Card card_from_environment() {
  const char* variable = std::getenv("TIDEGATE_HARNESS_CARD");
  const std::string name = variable != nullptr ? variable : "";
  if (name.empty()) return {};
  if (name == "none") return {.count = 0};
  if (name == "full") return {.memory_bytes = 1 << 20};
  if (name == "faulty") return {.product_factor = 1.1F};
  throw std::invalid_argument("TIDEGATE_HARNESS_CARD must be none, full or faulty, not " + name);
}

Settings& current_settings() {
  static Settings current{.card = card_from_environment()};
  return current;
}

std::string first_fault;

}  // namespace

kernels::BackendPtr cuda_on_cpu(const kernels::CudaOptions& options) {
  kernels::BackendPtr backend;
  tidegate_open_cuda_v1(kernels::kModuleInterface, &options, &backend);
  return backend;
}

const Settings& settings() { return current_settings(); }

Pretend::Pretend(Settings replacement) : before_(std::exchange(current_settings(), std::move(replacement))) {}
// NOLINTNEXTLINE(bugprone-exception-escape): the constructor has made the settings already
Pretend::~Pretend() { current_settings() = std::move(before_); }

std::recursive_mutex& machine_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

Activity& activity() {
  static Activity so_far;
  return so_far;
}

Activity take_activity() {
  const std::scoped_lock lock(machine_mutex());
  return std::exchange(activity(), {});
}

std::vector<int> in_order(int count) {
  static std::minstd_rand generator;
  std::vector<int> numbers(count);
  std::ranges::iota(numbers, 0);
  if (settings().order == Order::reverse) std::ranges::reverse(numbers);
  if (settings().order == Order::shuffled) std::ranges::shuffle(numbers, generator);
  return numbers;
}

void fault(const std::string& what) {
  if (first_fault.empty()) first_fault = what;
}

std::string take_fault() { return std::exchange(first_fault, {}); }

}  // namespace tidegate::harness
