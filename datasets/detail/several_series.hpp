#pragma once

#include <tidegate/datasets/table.hpp>

namespace tidegate::detail {

/// The series of a table. A long table has several, whose repeated times other columns tell apart.
struct SeriesIds {
  int count = 1;
  std::vector<std::string> columns;
  std::vector<int32_t> of_row;  ///< Empty for one series.

  int32_t of(size_t row) const { return of_row.empty() ? 0 : of_row[row]; }
};

SeriesIds find_series(const Table& table);

/// Merging the rows of a long table would average unrelated series.
void refuse_several_series(const Table& table, const SeriesIds& series);

}  // namespace tidegate::detail
