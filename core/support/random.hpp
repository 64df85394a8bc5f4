#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>
#include <span>
#include <vector>

namespace tidegate {

/// The standard fixes its engines but not its distributions; these are the same with every library.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  double uniform(double low = 0, double high = 1) { return low + (high - low) * (engine_() >> 11) * 0x1p-53; }
  /// From `low` to `high`, both included.
  int64_t integer(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(engine_() % (high - low + 1));
  }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  /// `count` values from -bound to bound.
  std::vector<float> uniform_values(size_t count, double bound = 1) {
    std::vector<float> values(count);
    for (float& value : values) value = static_cast<float>(uniform(-bound, bound));
    return values;
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (int64_t i = std::ssize(items) - 1; i > 0; --i) std::swap(items[i], items[integer(0, i)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace tidegate
