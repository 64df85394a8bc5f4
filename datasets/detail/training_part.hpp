#pragma once

#include <tidegate/datasets/detail/grid.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tidegate::detail {

/// The only rows that choosing and fitting may look at.
struct TrainingPart {
  TrainingPart(const Table& whole_table, const Grid& whole_grid, const std::vector<Split>& splits)
      : table(whole_table), grid(whole_grid) {
    for (const Split& split : splits) rows.push_back(split.train.end);
    for (int row = 0; row < table.rows(); ++row) {
      const int series = grid.series_at(grid.row_of[row]);
      if (grid.row_of[row] - grid.series[series].rows.begin < rows[series]) table_rows.push_back(row);
    }
  }

  int longest() const { return std::ranges::max(rows); }

  const Table& table;
  const Grid& grid;
  std::vector<int> rows;  ///< Of each series, from its start.
  std::vector<int32_t> table_rows;
};

}  // namespace tidegate::detail
