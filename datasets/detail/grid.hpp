#pragma once

#include <tidegate/datasets/detail/series_groups.hpp>
#include <tidegate/datasets/split.hpp>
#include <tidegate/datasets/timeline.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace tidegate::detail {

/// A table's rows laid on evenly spaced times, one series after another.
struct Grid {
  struct Series {
    std::string name;
    Timeline timeline;  ///< Its row 0 is `rows.begin`.
    RowRange rows;

    /// The first `count` of this series' values, out of one for each grid row.
    std::span<const double> of(const std::vector<double>& values, int count) const {
      return std::span(values).subspan(rows.begin, std::min(count, rows.size()));
    }
  };

  Step step;
  std::vector<Series> series;
  int rows = 0;
  std::vector<int32_t> row_of;  ///< For each row of the table, its row here.
  std::vector<std::string> notes;

  /// The number of rows of each series.
  std::vector<int> lengths() const;
  /// The index of the series that holds a grid row.
  int series_at(int row) const;
  /// The index of a series that is here.
  int series_named(const std::string& name) const;
  /// The grid time of a row of the table, in UTC where there are offsets.
  Time time_of(int table_row) const;
};

/// A time in the step's unit: its month or business day, or else itself.
int64_t unit_of(Step step, Time time);

/// How many steps after a grid time a row belongs that comes so many units after it.
int64_t steps_in(Step step, int64_t units);

/// As in Timeline: 31 for the last day of any month.
int day_of_month(Time time);

/// Refuses times that would leave the grid nearly empty.
Grid make_grid(const Table& table, const std::vector<SeriesGroup>& groups, Step step);

/// Refuses a few rows that lie far from all the others: they would move the split.
void refuse_stray_times(const Table& table, Step step);

}  // namespace tidegate::detail
