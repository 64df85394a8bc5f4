#include <tidegate/core/support/size_limits.hpp>
#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/layout.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/number_text.hpp>
#include <tidegate/datasets/detail/raw_table.hpp>
#include <tidegate/datasets/detail/text_source.hpp>
#include <tidegate/datasets/detail/xlsx/workbook.hpp>

namespace tidegate::detail {
namespace {

/// More lines than this that are not data are a fault in the table, not a footer.
constexpr size_t kLongestFooter = 50;
/// Short rows are filled up to the table's width: with so many cells, and so many for each that is written.
constexpr int64_t kMostFilledCells = 10'000'000, kFilledPerWritten = 4;

[[noreturn]] void refuse_open_quote(const std::string& source, int line) {
  refuse("{}, row {}: a quote is opened and not closed. Close or remove it.", source, line);
}

/// Whether a line within a quoted cell starts as the rows do, because a stray quote has taken them in.
bool swallows_rows(const Record& record, const Layout& layout) {
  return std::ranges::any_of(record.cells, [&](std::string_view cell) {
    const size_t line_end = cell.find('\n');
    const size_t separator = cell.find(layout.separator, line_end);
    if (separator == std::string_view::npos || layout.kinds.empty()) return false;
    const CellKind kind = kind_of(cell.substr(line_end + 1, separator - line_end - 1));
    return kind == layout.kinds[0] && kind != CellKind::text;
  });
}

class TableBuilder {
 public:
  TableBuilder(const std::string& source, Layout layout)
      : layout_(std::move(layout)), table_{.source = source, .separator = layout_.separator} {
    table_.columns.resize(layout_.header.empty() ? layout_.kinds.size() : layout_.header.size());
  }

  void add(const Record& record) {
    if (record.cells.size() > kMostColumns) check_table_size(table_.source, 1, std::ssize(record.cells));
    const bool is_comment = record.cells[0].starts_with('#') && record.cells.size() < layout_.kinds.size();
    if (record.line < layout_.first_data_line || is_comment ||
        std::ranges::equal(record.cells, layout_.header)) {
      if (record.line != layout_.header_line) skipped_lines_.push_back(record.line);
      return;
    }
    for (size_t column = 0; column < table_.columns.size(); ++column) {
      table_.columns[column].push_back(record.cell(column));
    }
    table_.lines.push_back(record.line);
    check_filling(record);
    if (first_short_line_ == 0 && record.cells.size() < layout_.kinds.size()) first_short_line_ = record.line;
    for (size_t column = table_.columns.size(); column < record.cells.size(); ++column) {
      if (first_long_line_ == 0 && !record.cells[column].empty()) first_long_line_ = record.line;
    }
  }

  void reserve_times(double factor) {
    for (Cells& cells : table_.columns) cells.reserve_times(factor);
  }

  RawTable finish() {
    drop_footer();
    if (table_.lines.empty()) refuse("{} has no rows of data.", table_.source);
    if (first_long_line_ != 0 && first_long_line_ <= table_.lines.back()) {
      refuse("{}, row {} has more cells than the table's {}. Put quotes around a cell that holds '{}'.",
             table_.source, first_long_line_, counted(table_.columns.size(), "column"), layout_.separator);
    }
    if (first_short_line_ != 0 && first_short_line_ <= table_.lines.back()) {
      table_.notes.push_back(fmt::format(
          "Row {} is the first with fewer cells than most; the cells at its end are taken as missing.",
          first_short_line_));
    }
    name_columns();
    note_skipped_lines();
    return std::move(table_);
  }

 private:
  void check_filling(const Record& record) {
    written_cells_ += std::ssize(record.cells);
    const int64_t filled = std::ssize(table_.lines) * std::ssize(table_.columns) - written_cells_;
    if (filled <= kMostFilledCells + kFilledPerWritten * written_cells_) return;
    refuse(
        "{}: the rows up to row {} lack {} cells of the table's {} columns, which is past the limit for "
        "short "
        "rows. Check the header, or remove the empty columns.",
        table_.source, record.line, filled, table_.columns.size());
  }

  void drop_footer() {
    for (size_t dropped = 0; dropped < kLongestFooter && !table_.lines.empty(); ++dropped) {
      Record last{table_.lines.back()};
      for (const Cells& cells : table_.columns) last.cells.push_back(cells.back());
      while (last.cells.size() > 1 && last.cells.back().empty()) last.cells.pop_back();
      if (layout_.is_data(last)) return;
      skipped_lines_.push_back(last.line);
      table_.lines.pop_back();
      for (Cells& cells : table_.columns) cells.pop_back();
    }
  }

  void name_columns() {
    std::vector<Cells> kept;
    std::set<std::string> taken;
    layout_.header.resize(table_.columns.size());
    for (size_t column = 0; column < table_.columns.size(); ++column) {
      std::string name = layout_.header[column];
      if (name.empty() && table_.columns[column].all_empty()) continue;
      std::ranges::replace(name, '\n', ' ');
      if (name.empty()) name = fmt::format("column{}", column + 1);
      std::string unique = name;
      while (!taken.insert(unique).second) unique += fmt::format("_{}", column + 1);
      if (unique != name)
        table_.notes.push_back(fmt::format("Two columns are named '{}'; the later is '{}'.", name, unique));
      table_.names.push_back(unique);
      kept.push_back(std::move(table_.columns[column]));
    }
    table_.columns = std::move(kept);
  }

  void note_skipped_lines() {
    constexpr size_t kListed = 6;
    const size_t count = skipped_lines_.size();
    if (count == 0) return;
    std::ranges::sort(skipped_lines_);
    skipped_lines_.resize(std::min(count, kListed));
    table_.notes.push_back(fmt::format("Skipped {} of titles, units or footers: {}{}.",
                                       counted(count, "line"), fmt::join(skipped_lines_, ", "),
                                       count > kListed ? " and more" : ""));
  }

  Layout layout_;
  RawTable table_;
  std::vector<int> skipped_lines_;
  int64_t written_cells_ = 0;
  int first_long_line_ = 0;
  int first_short_line_ = 0;
};

RawTable table_of_sheet(const Sheet& sheet, const std::string& source) {
  // Like a tab, a sheet says nothing about the decimal mark of numbers that it holds as text.
  Layout layout = find_layout(sheet.records(), '\t');
  for (std::string& name : layout.header) {
    if (is_exact_number(name)) name.resize(name.size() - kExactSuffix.size());
  }
  TableBuilder builder(source, std::move(layout));
  for (const RecordSource next = sheet.records(); const Record* record = next();) builder.add(*record);
  RawTable table = builder.finish();
  table.notes.insert(table.notes.begin(), sheet.notes.begin(), sheet.notes.end());
  table.serial_of_1970 = sheet.serial_of_1970;
  return table;
}

RawTable table_of_text(std::string head, std::istream& stream, const std::string& source,
                       const std::string& encoding, std::streamsize known_size) {
  TextSource text(std::move(head), stream, source, encoding);
  std::string block = text.next_block(0);
  const Layout layout = find_layout(block);
  RecordReader reader(layout.separator);
  TableBuilder builder(source, layout);
  for (; !block.empty(); block = text.next_block(reader.lines_read())) {
    const bool is_first = reader.lines_read() == 0;
    std::string_view rest = block;
    while (const Record* record = reader.next(rest)) {
      if (record->line < reader.lines_read() && swallows_rows(*record, layout))
        refuse_open_quote(source, record->line);
      builder.add(*record);
    }
    check_table_size(source, reader.lines_read(), 1);
    // Growing by doubling would copy all of a large file's text once more.
    if (is_first && known_size > std::ssize(block)) builder.reserve_times(1.2 * known_size / block.size());
  }
  if (reader.open_line() != 0) refuse_open_quote(source, reader.open_line());
  return builder.finish();
}

}  // namespace

void check_table_size(const std::string& source, int64_t rows, int64_t columns) {
  if (rows > kMostRows)
    refuse("{} has more than the limit of {} rows. Give a part of it.", source, kMostRows);
  if (columns <= kMostColumns) return;
  refuse("{} has more than the limit of {} columns. Leave some out, or give many series as a long table.",
         source, kMostColumns);
}

RawTable read_raw_table(std::istream& stream, const std::string& source, const ReadOptions& options) {
  // Once a file's buffer is filled, this tells only of the buffer.
  const std::streamsize known_size = stream.rdbuf()->in_avail();
  std::string head(4, '\0');
  head.resize(stream.read(head.data(), std::ssize(head)).gcount());
  if (head == "\xd0\xcf\x11\xe0") {
    refuse(
        "{} is an old Excel workbook (.xls), or one with a password. Save it as XLSX without one, or as CSV.",
        source);
  }
  if (head == "PK\x03\x04") return table_of_sheet(read_sheet(head, stream, source, options.sheet), source);
  return table_of_text(head, stream, source, options.encoding, known_size);
}

std::vector<std::string_view> first_filled_cells(const Cells& cells) {
  std::vector<std::string_view> filled;
  for (const std::string_view cell : cells) {
    if (!is_missing_word(cell)) filled.push_back(cell);
    if (filled.size() == kSampledCells) break;
  }
  return filled;
}

}  // namespace tidegate::detail
