#pragma once

#include <tidegate/datasets/detail/cells.hpp>
#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/options.hpp>

#include <cstdint>
#include <istream>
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
};

RawTable read_raw_table(std::istream& stream, const std::string& source, const ReadOptions& options);

/// A column's first cells that are not missing: enough to tell what kind of column it is.
std::vector<std::string_view> first_filled_cells(const Cells& cells);

}  // namespace tidegate::detail
