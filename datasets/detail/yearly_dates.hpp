#pragma once

#include <tidegate/datasets/timeline.hpp>

#include <string>
#include <vector>

namespace tidegate::detail {

/// A rule that picks one day of each year.
struct YearlyDate {
  enum class Kind {
    fixed,         ///< `day` of the month
    off_weekend,   ///< the same, or the Monday after it if that is a Saturday or Sunday
    weekday_from,  ///< the first `weekday` on or after `day`, where -7 is a week before the month ends
    after_easter,  ///< `day` days after Easter Sunday in the West
  };

  Kind kind;
  int month, day, weekday = 0;

  /// Its local midnight.
  Time in_year(int year) const;
  /// Such as "25 Dec" or "the 4th Thu of Nov".
  std::string words() const;
};

/// The public holidays of many countries, the most widespread first.
std::vector<YearlyDate> common_holidays();
/// Every date, every numbered and last working day of a month, and the movable feasts.
std::vector<YearlyDate> all_yearly_dates();

}  // namespace tidegate::detail
