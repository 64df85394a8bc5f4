#include <tidegate/datasets/columns.hpp>
#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/column_names.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/number_text.hpp>
#include <tidegate/datasets/detail/raw_table.hpp>
#include <tidegate/datasets/detail/time_parts.hpp>

#include <numeric>

namespace tidegate {
namespace {

using namespace detail;

static_assert(Times::kMissing == kNoTime);

template <typename Cell>
size_t length_of(const std::vector<Cell>& cells) {
  return cells.size();
}
size_t length_of(const Categories& categories) { return categories.codes.size(); }
size_t length_of(const Times& times) { return times.times.size(); }

size_t rows_of(const NamedColumn& column) {
  return std::visit([](const auto& cells) { return length_of(cells); }, column.cells);
}

RawTable empty_table(const std::vector<NamedColumn>& columns, const std::string& source) {
  const size_t rows = columns.empty() ? 0 : rows_of(columns[0]);
  if (rows == 0) refuse("{} has no rows of data.", source);
  check_table_size(source, static_cast<int64_t>(rows), std::ssize(columns));
  std::set<std::string> taken;
  RawTable raw{.source = source, .columns = std::vector<Cells>(columns.size())};
  for (const NamedColumn& column : columns) {
    if (rows_of(column) != rows) {
      refuse("{}: column '{}' has {}, and '{}' has {}. Give them one length.", source, column.name,
             counted(rows_of(column), "row"), columns[0].name, rows);
    }
    std::string name(trimmed(column.name));
    if (name.empty()) name = fmt::format("column{}", raw.names.size() + 1);
    if (!taken.insert(name).second) refuse("{} has two columns named '{}'. Rename one.", source, name);
    raw.names.push_back(std::move(name));
  }
  raw.lines.resize(rows);
  std::ranges::iota(raw.lines, 1);
  return raw;
}

/// Moves one column into a raw table.
struct ColumnAdder {
  RawTable& raw;
  int column;
  bool is_named_as_time;

  void operator()(std::vector<double>& numbers) const {
    // Years, hours and Unix times are for the reader of times, which takes text.
    const std::string& name = raw.names[column];
    const bool may_be_year = column == 0 && numbers[0] >= 1600 && numbers[0] == std::floor(numbers[0]);
    if (is_named_as_time || may_be_year || is_time_name(name) || part_named(name)) {
      for (const double number : numbers) add_cell(std::isfinite(number) ? exact_number_text(number) : "");
    }
    raw.numbers[column] = std::move(numbers);
  }

  void operator()(const std::vector<std::string>& texts) const {
    for (const std::string& text : texts) add_cell(text);
  }

  void operator()(const Categories& categories) const {
    for (const int32_t code : categories.codes) {
      if (code >= std::ssize(categories.labels)) refuse_column("has a code without a label");
      add_cell(code < 0 ? std::string_view() : categories.labels[code]);
    }
    raw.labelled.insert(column);
  }

  void operator()(Times& dates) const {
    if (!dates.utc_offsets.empty() && dates.utc_offsets.size() != dates.times.size())
      refuse_column("needs an offset for every time, or none");
    size_t sampled = 0;
    for (size_t row = 0; row < dates.times.size(); ++row) {
      Time& time = dates.times[row];
      if (time == kNoTime) continue;
      if (!is_in_calendar(time)) refuse_column("has a time outside the years 1 to 9999; give milliseconds");
      if (!dates.utc_offsets.empty()) time += dates.utc_offsets[row] * kMinute;
      if (sampled++ < kSampledCells) add_cell(iso_time(time));
    }
    raw.dates[column] = {std::move(dates.times), std::move(dates.utc_offsets)};
  }

  void add_cell(std::string_view text) const {
    if (text.contains('\0')) refuse_column("has a text with a NUL character");
    raw.columns[column].push_back(trimmed(text));
  }

  [[noreturn]] void refuse_column(std::string_view fault) const {
    refuse("{}: column '{}' {}.", raw.source, raw.names[column], fault);
  }
};

}  // namespace

Table make_table(std::vector<NamedColumn> columns, const ReadOptions& options, const std::string& source) {
  RawTable raw = empty_table(columns, source);
  const ColumnNames names(source, raw.names);
  const std::vector<int> time_columns = names.is_keyword(options.time, "none")
                                            ? std::vector<int>()
                                            : names.require_list(options.time, "--time");
  for (int column = 0; column < std::ssize(columns); ++column) {
    const bool is_time = std::ranges::contains(time_columns, column);
    std::visit(ColumnAdder{raw, column, is_time}, columns[column].cells);
    columns[column] = {};
  }
  return table_of(std::move(raw), options);
}

}  // namespace tidegate
