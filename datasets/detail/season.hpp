#pragma once

#include <span>
#include <vector>

namespace tidegate::detail {

inline constexpr int kLongestSearchedSeason = 750;

struct Season {
  int steps = 0;  ///< 0 for none.
  double correlation = 0;
};

/// The shortest of the calendar's seasons with which the values repeat, or else a period of their own.
/// NaN is a missing value.
Season find_season(std::span<const double> values, std::span<const int> calendar_seasons);

/// Without a calendar: none, or the values' period and then any multiple of it that they have too, as days
/// have a week.
std::vector<int> find_own_seasons(std::span<const double> values);

}  // namespace tidegate::detail
