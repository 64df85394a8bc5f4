#pragma once

#include <csv.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace tidegate::detail {

/// The separator of a file with one column.
inline constexpr char kNoSeparator = '\0';

/// The cells of one row of a file.
struct Record {
  int line = 0;
  std::vector<std::string_view> cells;

  std::string_view cell(size_t column) const { return column < cells.size() ? cells[column] : ""; }
};

/// Hands out records, each valid until the next call, and then null.
using RecordSource = std::function<const Record*()>;

/// Splits text into records with libcsv, and skips the blank ones. A space as separator stands for any run of
/// them.
class RecordReader {
 public:
  explicit RecordReader(char separator);
  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;
  ~RecordReader();

  /// Takes whole lines off `text` up to the end of a record, which is valid until the next call.
  /// Returns null when the text runs out first; more may follow.
  const Record* next(std::string_view& text);

  int lines_read() const { return lines_read_; }
  /// The line of a record whose quote is still open, or 0.
  int open_line() const { return complete_ ? 0 : record_.line; }

 private:
  void add_cell(std::string_view cell);
  void split_plain(std::string_view line);
  void split_quoted(std::string_view line);
  void parse(std::string_view bytes);

  csv_parser parser_{};
  char separator_;
  int lines_read_ = 0;
  bool complete_ = true;
  std::string bytes_;
  std::vector<size_t> cell_ends_;
  Record record_;
};

}  // namespace tidegate::detail
