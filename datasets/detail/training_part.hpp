#pragma once

#include <tidegate/datasets/detail/grid.hpp>

#include <cstdint>
#include <vector>

namespace tidegate::detail {

/// The only rows that choosing and fitting may look at.
struct TrainingPart {
  TrainingPart(const Table& whole_table, const Grid& whole_grid, int grid_rows)
      : table(whole_table), grid(whole_grid), rows(grid_rows) {
    for (int row = 0; row < table.rows(); ++row) {
      if (grid.row_of[row] < rows) table_rows.push_back(row);
    }
  }

  const Table& table;
  const Grid& grid;
  int rows;
  std::vector<int32_t> table_rows;
};

}  // namespace tidegate::detail
