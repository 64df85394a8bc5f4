#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tidegate {

/// Milliseconds since 1970-01-01, or a step number where the data has no calendar.
using Time = int64_t;

/// "YYYY-MM-DDTHH:MM:SS", with milliseconds where there are some.
std::string iso_time(Time time);

/// The spacing of a regular series.
struct Step {
  enum class Unit { number, millisecond, business_day, month };

  Unit unit = Unit::number;
  int64_t count = 1;

  bool has_calendar() const { return unit != Unit::number; }
  /// An ISO 8601 duration such as "PT1H" ("P1D" for business days); empty without a calendar.
  std::string iso() const;
  /// For messages: "1 hour", "3 months".
  std::string words() const;
  /// The day, week and year in steps, as far as each spans at least two: hourly data has 24, 168 and 8766.
  std::vector<int> seasons() const;

  bool operator==(const Step&) const = default;
};

/// The time of every row of a regular series, rows beyond its end included.
struct Timeline {
  /// The UTC offset that the file states from `row` on.
  struct Offset {
    int row = 0;
    int minutes = 0;
  };

  Step step;
  Time start = 0;        ///< Row 0, on the clock of the first offset.
  int day_of_month = 1;  ///< For steps of months; 31 is the last day of each.
  std::vector<Offset> offsets;

  /// The row's time on the file's own clock.
  Time local_time(int row) const;
  /// ISO 8601 with the file's offset if it has one, or the step number.
  std::string text(int row) const;
  /// The first row at or after a time that the user typed; it may be negative or beyond the data.
  int row_at(std::string_view time) const;
  /// Where the row lies in a season of `period` steps. The same time has the same position in every file.
  int season_position(int row, int period) const;
};

}  // namespace tidegate
