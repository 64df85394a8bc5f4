#pragma once

#include <tidegate/datasets/table.hpp>
#include <tidegate/datasets/timeline.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace tidegate::detail {

/// A table's rows laid on evenly spaced times.
struct Grid {
  Timeline timeline;
  int rows = 0;
  std::vector<int32_t> row_of;  ///< For each row of the table, its row here.
  std::vector<std::string> notes;
};

/// Refuses times that would leave the grid nearly empty, and tables that hold several series.
Grid make_grid(const Table& table, Step step);

/// Refuses a few rows that lie far from all the others: they would move the split.
void refuse_stray_times(const Table& table, const Grid& grid);

}  // namespace tidegate::detail
