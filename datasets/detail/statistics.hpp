#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

namespace tidegate::detail {

// None of these takes an empty set of values.

/// Summed as distances from the first, so that small changes survive a high level, and a constant is exact.
inline double mean_of(std::span<const double> values) {
  double total = 0;
  for (const double value : values) total += value - values[0];
  return values[0] + total / values.size();
}

/// The population deviation. It is taken in units of the range, in which no square vanishes.
inline double deviation_of(std::span<const double> values) {
  const auto [low, high] = std::ranges::minmax(values);
  if (low == high) return 0;
  const double mean = mean_of(values), range = high - low;
  double squares = 0;
  for (const double value : values) {
    const double distance = (value - mean) / range;
    squares += distance * distance;
  }
  return range * std::sqrt(squares / values.size());
}

/// Interpolated between the two nearest values. Reorders them.
inline double quantile_of(std::span<double> values, double share) {
  const double place = share * (values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
  std::ranges::nth_element(values, below);
  if (below + 1 == values.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), place - std::floor(place));
}

}  // namespace tidegate::detail
