#include <tidegate/datasets/detail/cell_values.hpp>
#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/column_reader.hpp>
#include <tidegate/datasets/detail/layout.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/most_common.hpp>
#include <tidegate/datasets/detail/number_text.hpp>
#include <tidegate/datasets/detail/time_text.hpp>

#include <atomic>
#include <functional>
#include <future>
#include <unordered_map>

namespace tidegate::detail {
namespace {

/// Numbers are a third of the time to read a file, and a second thread pays for itself in a large one.
void for_each_column(const RawTable& raw, const std::function<void(size_t)>& visit) {
  constexpr size_t kLarge = 200'000;
  std::atomic<size_t> next = 0;
  const auto visit_the_rest = [&] {
    for (size_t column = next++; column < raw.columns.size(); column = next++) visit(column);
  };
  const bool is_large = raw.lines.size() * raw.columns.size() >= kLarge;
  auto helper = std::async(is_large ? std::launch::async : std::launch::deferred, visit_the_rest);
  visit_the_rest();
  helper.get();
}

/// What a column's cells say about its decimal mark.
struct MarkEvidence {
  int points_over_commas = 0;
  int doubtful_row = -1;  ///< The first cell, such as 1,234, that is a different number with each mark.
  std::string doubtful_cell;
};

/// Such as 12.345, which is a number with either mark. A column of three decimals can hold nothing else.
bool is_one_group(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  if (cell.size() < 5 || cell.size() > 7 || cell.front() == '0') return false;
  const size_t mark = cell.size() - 4;
  int others = 0;
  for (const char c : cell) others += !is_digit(c);
  return others == 1 && (cell[mark] == '.' || cell[mark] == ',');
}

MarkEvidence gather_evidence(const Cells& cells) {
  constexpr int kConvincing = 20;
  MarkEvidence evidence;
  int row = -1;
  for (const std::string_view cell : cells) {
    ++row;
    if (evidence.doubtful_row >= 0 && is_one_group(cell)) continue;
    if (std::ranges::none_of(cell, [](char c) { return c == '.' || c == ','; })) continue;
    if (is_exact_number(cell)) continue;
    const bool with_point = parse_quantity(cell, '.').has_value();
    const bool with_comma = parse_quantity(cell, ',').has_value();
    evidence.points_over_commas += with_point - with_comma;
    if (std::abs(evidence.points_over_commas) == kConvincing) break;
    if (with_point && with_comma && evidence.doubtful_row < 0) {
      evidence.doubtful_row = row;
      evidence.doubtful_cell = cell;
    }
  }
  return evidence;
}

/// A column's own cells decide its mark, else the other columns, else what is usual with the separator.
std::vector<char> decimal_marks(const RawTable& raw, const std::vector<bool>& is_time,
                                const std::string& option) {
  if (!option.empty() && option != "point" && option != "comma") {
    refuse("--decimal must be point or comma, not '{}'.", option);
  }
  std::vector<char> marks(raw.columns.size(), option == "comma" ? ',' : '.');
  if (!option.empty()) return marks;
  std::vector<MarkEvidence> evidence(marks.size());
  for_each_column(raw, [&](size_t column) {
    if (!is_time[column]) evidence[column] = gather_evidence(raw.columns[column]);
  });
  int file_balance = 0;
  for (const MarkEvidence& of_column : evidence) file_balance += of_column.points_over_commas;
  for (size_t column = 0; column < marks.size(); ++column) {
    const auto& [own_balance, row, cell] = evidence[column];
    const int balance = own_balance != 0 ? own_balance : file_balance;
    if (balance < 0) marks[column] = ',';
    const bool point_is_usual = raw.separator == ',' || (raw.separator != ';' && !cell.contains(','));
    if (balance == 0 && row >= 0 && !point_is_usual) {
      refuse(
          "{}, row {}, column '{}': '{}' may have a decimal mark or a thousands mark. "
          "Say which mark is the decimal one with --decimal point or --decimal comma.",
          raw.source, raw.lines[row], raw.names[column], cell);
    }
  }
  return marks;
}

/// The unit of most cells. A cell with another one is text, so that "3M" among "900k" is never 3.
std::string_view usual_unit(const Cells& cells, char mark) {
  std::vector<std::string_view> units;
  for (const std::string_view cell : first_filled_cells(cells)) {
    if (const auto quantity = parse_quantity(cell, mark)) units.push_back(quantity->unit);
  }
  return most_common(units).value;
}

Column read_column(const Cells& cells, int rows, char mark, const MissingValues& missing, bool is_labelled) {
  Column column;
  const std::string_view unit = usual_unit(cells, mark);
  std::unordered_map<std::string_view, int32_t> codes;
  int numbers_over_texts = 0;
  int row = 0;
  for (const std::string_view cell : cells) {
    const auto quantity = parse_quantity(cell, mark);
    if (quantity ? missing.has(quantity->value) : missing.has(cell)) {
      ++column.missing;
    } else if (quantity && quantity->unit == unit && !is_labelled) {
      if (column.numbers.empty()) column.numbers.assign(rows, NAN);
      column.numbers[row] = quantity->value;
      ++numbers_over_texts;
    } else {
      if (column.text_codes.empty()) column.text_codes.assign(rows, Column::kNoText);
      const auto [entry, is_new] = codes.try_emplace(cell, static_cast<int32_t>(codes.size()));
      if (is_new) column.texts.emplace_back(cell);
      column.text_codes[row] = entry->second;
      --numbers_over_texts;
    }
    ++row;
  }
  if (numbers_over_texts < 0) {
    const auto is_boolean = [](const std::string& text) { return parse_boolean(text).has_value(); };
    column.type = std::ranges::all_of(column.texts, is_boolean) ? Column::Type::boolean : Column::Type::text;
  }
  return column;
}

Column number_column(std::vector<double> numbers, const MissingValues& missing) {
  Column column;
  for (double& number : numbers) {
    if (std::isfinite(number) && !missing.has(number)) continue;
    number = NAN;
    ++column.missing;
  }
  if (column.missing < std::ssize(numbers)) column.numbers = std::move(numbers);
  return column;
}

bool holds_times(const Cells& cells) {
  const auto sample = first_filled_cells(cells);
  const auto is_time = [](std::string_view cell) {
    return kind_of(cell) == CellKind::time && (is_stamp(cell) || parse_clock(cell));
  };
  return 2 * std::ranges::count_if(sample, is_time) > std::ssize(sample);
}

}  // namespace

std::vector<Column> read_columns(RawTable& raw, const std::vector<int>& time_columns,
                                 const ReadOptions& options) {
  std::vector<bool> is_time;
  is_time.reserve(raw.columns.size());
  for (const Cells& cells : raw.columns) is_time.push_back(holds_times(cells));
  for (const int column : time_columns) is_time[column] = true;
  const std::vector<char> marks = decimal_marks(raw, is_time, options.decimal);

  std::vector<Column> columns(raw.columns.size());
  for_each_column(raw, [&](size_t i) {
    if (is_time[i]) {
      columns[i].type = Column::Type::time;
      for (const std::string_view cell : raw.columns[i]) columns[i].missing += is_missing_word(cell);
    } else if (const auto numbers = raw.numbers.find(i); numbers != raw.numbers.end()) {
      columns[i] = number_column(std::move(numbers->second), MissingValues(options.missing, marks[i]));
    } else {
      columns[i] = read_column(raw.columns[i], raw.lines.size(), marks[i],
                               MissingValues(options.missing, marks[i]), raw.labelled.contains(i));
    }
    columns[i].name = raw.names[i];
    raw.columns[i].release();
  });
  return columns;
}

}  // namespace tidegate::detail
