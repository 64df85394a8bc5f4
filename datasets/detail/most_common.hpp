#pragma once

#include <algorithm>
#include <vector>

namespace tidegate::detail {

template <typename T>
struct Mode {
  T value{};
  double share = 0;
};

/// The value that occurs most often; the smallest of them in a tie.
template <typename T>
Mode<T> most_common(std::vector<T> values) {
  if (!std::ranges::is_sorted(values)) std::ranges::sort(values);
  Mode<T> best;
  for (auto run = values.begin(); run != values.end();) {
    const auto end = std::upper_bound(run, values.end(), *run);
    const double share = static_cast<double>(end - run) / values.size();
    if (share > best.share) best = {*run, share};
    run = end;
  }
  return best;
}

}  // namespace tidegate::detail
