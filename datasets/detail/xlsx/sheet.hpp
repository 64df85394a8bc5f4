#pragma once

#include <tidegate/datasets/detail/cells.hpp>
#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/record_reader.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace tidegate::detail {

/// The filled cells of a sheet, as text.
struct Sheet {
  static constexpr int kMostColumns = 16'384;

  struct Row {
    int32_t number;
    int32_t filled_cells;
  };

  std::vector<Row> rows;
  Cells cells;                    ///< Row by row.
  std::vector<uint16_t> columns;  ///< Of each cell, among those that hold anything.
  int width = 0;
  int serial_of_1970 = kSerialOf1970;
  std::vector<std::string> notes;

  /// Hands out the rows, each of the full width. The sheet must outlive the result.
  RecordSource records() const {
    return [this, row = rows.begin(), cell = cells.begin(), column = columns.begin(),
            record = Record()]() mutable -> const Record* {
      if (row == rows.end()) return nullptr;
      record.line = row->number;
      record.cells.assign(width, "");
      for (int i = 0; i < row->filled_cells; ++i, ++cell) record.cells[*column++] = *cell;
      ++row;
      return &record;
    };
  }
};

}  // namespace tidegate::detail
