#pragma once

#include <algorithm>
#include <vector>

#include <tidegate/core/support/stopwatch.hpp>

namespace tidegate::bench {

template <class Work>
double seconds_of(const Work& work) {
  const Stopwatch stopwatch;
  work();
  return stopwatch.seconds();
}

/// Of at least one value; the upper of the middle two if their number is even.
inline double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace tidegate::bench
