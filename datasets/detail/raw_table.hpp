#pragma once

#include <tidegate/datasets/detail/cells.hpp>
#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/table.hpp>

#include <cstdint>
#include <istream>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace tidegate::detail {

/// A file's data rows as text, column by column.
struct RawTable {
  std::string source;
  char separator = ',';
  std::vector<std::string> names;
  std::vector<Cells> columns;
  std::vector<int32_t> lines;
  std::vector<std::string> notes;
  int serial_of_1970 = kSerialOf1970;

  // Columns from memory, by their index. The cells of numbers and dates serve only to find the time columns,
  // and may stop early.
  struct Dates {
    std::vector<Time> local;
    std::vector<int16_t> offsets;
  };
  std::map<int, std::vector<double>> numbers;
  std::map<int, Dates> dates;
  std::set<int> labelled;
};

/// Throws InputError for more rows or columns than the limits allow.
void check_table_size(const std::string& source, int64_t rows, int64_t columns);

RawTable read_raw_table(std::istream& stream, const std::string& source, const ReadOptions& options);

/// Finds the time, and converts every column.
Table table_of(RawTable raw, const ReadOptions& options);

inline constexpr size_t kSampledCells = 200;

/// A column's first cells that are not missing: enough to tell what kind of column it is.
std::vector<std::string_view> first_filled_cells(const Cells& cells);

}  // namespace tidegate::detail
