#pragma once

#include <span>

namespace tidegate::detail {

struct Season {
  int steps = 0;  ///< 0 for none.
  double correlation = 0;
};

/// The shortest of the calendar's seasons with which the values repeat, or else a period of their own.
/// NaN is a missing value.
Season find_season(std::span<const double> values, std::span<const int> calendar_seasons);

}  // namespace tidegate::detail
