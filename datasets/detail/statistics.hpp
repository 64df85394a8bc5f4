#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

namespace tidegate::detail {

// None of these takes an empty set of values.

inline double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

/// The population deviation; exactly zero for equal values, whatever their mean rounds to.
inline double deviation_of(std::span<const double> values) {
  const auto [low, high] = std::ranges::minmax(values);
  if (low == high) return 0;
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / values.size());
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
