#pragma once

#include <tidegate/datasets/detail/record_reader.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace tidegate::detail {

enum class CellKind { missing, number, time, text };

CellKind kind_of(std::string_view cell);

inline bool is_value(CellKind kind) { return kind == CellKind::number || kind == CellKind::time; }

/// Where the table lies in a file, among titles, units and footers.
struct Layout {
  char separator = ',';
  std::vector<std::string> header;  ///< Empty when the file has none.
  int header_line = 0;
  int first_data_line = 0;
  std::vector<CellKind> kinds;  ///< What most cells of each column are.

  /// Whether a record above or below the others belongs to the table.
  bool is_data(const Record& record) const;
};

/// Works out the layout from the start of a file.
Layout find_layout(std::string_view head);

/// The same for rows that are already split into cells.
Layout find_layout(const RecordSource& rows, char separator);

}  // namespace tidegate::detail
