#pragma once

#include <tidegate/datasets/options.hpp>
#include <tidegate/datasets/timeline.hpp>

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tidegate {

/// One column of a file. Each cell is a number, a text or missing; a time column keeps no cells.
struct Column {
  enum class Type { number, boolean, text, time };
  static constexpr int32_t kNoText = -1;

  std::string name;
  Type type = Type::number;  ///< What most cells are.
  int missing = 0;
  std::vector<double> numbers;      ///< NaN where the cell is no number; empty when none is.
  std::vector<int32_t> text_codes;  ///< Indices into `texts`, or kNoText; empty when no cell is a text.
  std::vector<std::string> texts;

  double number(int row) const { return numbers.empty() ? NAN : numbers[row]; }
  int32_t text_code(int row) const { return text_codes.empty() ? kNoText : text_codes[row]; }
  /// The mean of the numbers, or NaN when there are none.
  double mean() const;
};

/// "number", "boolean", "text" or "time".
std::string_view type_name(Column::Type type);

/// A file as read, before sorting, merging or filling.
struct Table {
  std::string source;   ///< The file's name, for messages.
  ReadOptions options;  ///< As given, with the time columns and the order of day and month filled in.
  std::vector<Column> columns;
  std::vector<int32_t> lines;  ///< Each row's line in the file.
  bool has_calendar = false;
  bool is_unix_time = false;  ///< Such times are in UTC, though they state no offsets.
  std::vector<Time> times;    ///< UTC where the file states offsets; 1, 2, 3, ... without a time column.
  std::vector<int16_t> utc_offsets;  ///< In minutes; empty where the file states none.
  std::vector<std::string> notes;

  int rows() const { return static_cast<int>(lines.size()); }
  /// The usual spacing of the times.
  Step step() const;
};

/// Reads a CSV, TSV or XLSX file; "-" is standard input.
Table read_table(const std::filesystem::path& path, const ReadOptions& options = {});

/// Reads a file's bytes that are already in memory.
Table parse_table(std::string_view text, const ReadOptions& options = {},
                  const std::string& source = "the data");

}  // namespace tidegate
