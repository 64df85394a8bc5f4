#pragma once

#include <tidegate/datasets/table.hpp>

#include <cmath>
#include <optional>
#include <string>
#include <vector>

namespace tidegate {

struct ColumnSummary {
  std::string name;
  Column::Type type = Column::Type::number;
  int missing = 0;
  double mean = NAN, low = NAN, high = NAN;  ///< NaN unless it is a number column with values.
  std::optional<double> sentinel;            ///< A code such as -999 that seems to mean "missing".
  int sentinel_rows = 0;
};

/// Stretches of steps that have no row, within each series.
struct Gaps {
  int count = 0;
  int64_t steps = 0;
  int longest = 0;
  std::string longest_start;
};

/// A file as read, before sorting, merging or filling.
struct Inspection {
  int rows = 0;
  std::string start, end;  ///< In UTC where the file states offsets; empty without a calendar.
  Step step;
  int series = 1;
  std::vector<std::string> series_columns;
  std::vector<ColumnSummary> columns;
  Gaps gaps;
  int duplicates = 0;  ///< Rows that share their step with an earlier row of their series.

  std::string target;  ///< As asked for, or the likeliest; empty if no column could be one.
  int season = 0;      ///< Of the target in the longest series, in steps; 0 for none.
  double season_correlation = 0;
  int horizon = 1;       ///< One that suits the step and the number of rows.
  std::string obstacle;  ///< Why the rows cannot be fitted as they are; empty if they can.
  std::vector<std::string> notes;
};

/// The target and the columns that tell series apart are guessed where they are not given.
Inspection inspect(const Table& table, const std::string& target = "",
                   const std::vector<std::string>& series = {});

}  // namespace tidegate
