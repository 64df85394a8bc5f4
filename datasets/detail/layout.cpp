#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/layout.hpp>
#include <tidegate/datasets/detail/most_common.hpp>
#include <tidegate/datasets/detail/number_text.hpp>
#include <tidegate/datasets/detail/time_text.hpp>

#include <deque>
#include <set>
#include <span>
#include <tuple>

namespace tidegate::detail {
namespace {

constexpr size_t kSampleRecords = 300;
constexpr int kMostHeaderLines = 4;

constexpr std::string_view kUnitWords[] = {"unit", "units", "utc", "s",   "mm",  "cm", "m",   "km",  "g",
                                           "kg",   "w",     "kw",  "mw",  "gw",  "wh", "kwh", "mwh", "hpa",
                                           "deg",  "degc",  "ppm", "usd", "eur", "$",  "€",   "-"};

bool has_value(const Record& record) {
  return std::ranges::any_of(record.cells, [](std::string_view cell) { return is_value(kind_of(cell)); });
}

/// The first records of a file.
struct Sample {
  explicit Sample(const RecordSource& next) { take(next); }

  /// As one separator would split them.
  Sample(std::string_view head, char separator) {
    RecordReader reader(separator);
    take([&] { return reader.next(head); });
  }

  void take(const RecordSource& next) {
    while (records.size() < kSampleRecords) {
      const Record* record = next();
      if (record == nullptr) break;
      records.push_back(*record);
      for (std::string_view& cell : records.back().cells) cell = storage.emplace_back(cell);
    }
  }

  bool splits_rows() const {
    return 3 * std::ranges::count_if(records, [](const Record& record) { return record.cells.size() > 1; }) >
           std::ssize(records);
  }

  /// The share of the text that lies in numbers and times. The wrong separator cuts them up or joins them.
  double value_share() const {
    double in_values = 0;
    double all = 1;
    for (const Record& record : records) {
      for (const std::string_view cell : record.cells) {
        all += cell.size() + 1;
        if (is_value(kind_of(cell))) in_values += cell.size() + 1;
      }
    }
    return in_values / all;
  }

  std::deque<std::string> storage;
  std::vector<Record> records;
};

/// Under a header without a comma, "1,5" is one number.
bool is_one_column_of_numbers(const Sample& by_comma, const Sample& unsplit) {
  const auto is_split_text = [&](const Record& line) {
    return line.cell(0).contains(',') && kind_of(line.cell(0)) != CellKind::number;
  };
  return by_comma.records[0].cells.size() == 1 && std::ranges::none_of(unsplit.records, is_split_text);
}

char find_separator(std::string_view head) {
  char best = kNoSeparator;
  double best_share = -1;
  for (const char separator : {';', '\t', '|', ','}) {
    const Sample sample(head, separator);
    const double share = sample.splits_rows() ? sample.value_share() : -1;
    if (share <= best_share) continue;
    best = separator;
    best_share = share;
  }
  const Sample unsplit(head, kNoSeparator);
  if (best == ',' && is_one_column_of_numbers(Sample(head, ','), unsplit)) return kNoSeparator;
  if (best != kNoSeparator) return best;
  const Sample by_space(head, ' ');
  return by_space.splits_rows() && by_space.records[0].cells.size() > 1 ? ' ' : kNoSeparator;
}

std::vector<CellKind> column_kinds(std::span<const Record> records) {
  std::vector<const Record*> body;
  std::vector<size_t> widths;
  for (const Record& record : records) {
    if (!has_value(record)) continue;
    body.push_back(&record);
    widths.push_back(record.cells.size());
  }
  std::vector<CellKind> kinds(body.empty() ? 0 : most_common(widths).value, CellKind::missing);
  for (size_t column = 0; column < kinds.size(); ++column) {
    std::vector<CellKind> seen;
    seen.reserve(body.size());
    for (const Record* record : body) seen.push_back(kind_of(record->cell(column)));
    std::erase(seen, CellKind::missing);
    if (!seen.empty()) kinds[column] = most_common(seen).value;
  }
  return kinds;
}

/// How many of a record's cells in number and time columns are values, and how many are text.
struct Agreement {
  int values = 0;
  int texts = 0;
};

Agreement agreement(const Record& record, std::span<const CellKind> kinds) {
  Agreement result;
  for (size_t column = 0; column < kinds.size(); ++column) {
    if (!is_value(kinds[column])) continue;
    const CellKind kind = kind_of(record.cell(column));
    result.values += is_value(kind);
    result.texts += kind == CellKind::text;
  }
  return result;
}

/// Export details above the header may look like data, so a row counts only if no header comes soon after it.
size_t find_first_data(std::span<const Record> records, const Layout& layout) {
  constexpr size_t kLookAhead = 10;
  const auto value_columns = std::ranges::count_if(layout.kinds, is_value);
  for (size_t first = 0; first < records.size(); ++first) {
    if (!layout.is_data(records[first]) || !has_value(records[first])) continue;
    bool header_follows = false;
    for (size_t i = first + 1; i + 1 < std::min(records.size(), first + kLookAhead); ++i) {
      const auto is_same = [&](const Record& other) { return other.cells == records[i].cells; };
      header_follows |= value_columns > 1 && agreement(records[i], layout.kinds).texts == value_columns &&
                        layout.is_data(records[i + 1]) && std::ranges::none_of(records.first(first), is_same);
    }
    if (header_follows) continue;
    // A series may start with missing values.
    while (first > 1 && layout.is_data(records[first - 1]) && !has_value(records[first - 1])) --first;
    return first;
  }
  return 1;
}

bool is_units_row(const Record& record) {
  int balance = 0;
  for (const std::string_view cell : record.cells) {
    if (cell.empty()) continue;
    const std::string word = lower_case(cell);
    const bool has_unit_sign = word.find_first_of("%/") != std::string::npos || word.starts_with("°");
    const bool is_unit = word.starts_with('(') || word.starts_with('[') || word.contains("yy") ||
                         (has_unit_sign && word.size() <= 6) || is_one_of(word, kUnitWords);
    balance += is_unit ? 1 : -1;
  }
  return balance >= 0;
}

/// Of the lines just above the data, the header has the most distinct names. Titles and groups come before
/// it.
const Record* find_header(std::span<const Record> above, const Layout& layout) {
  const auto filled_columns = layout.kinds.size() - std::ranges::count(layout.kinds, CellKind::missing);
  const Record* best = nullptr;
  std::tuple<bool, size_t, bool> best_rank;
  for (const Record& record : above.last(std::min<size_t>(above.size(), kMostHeaderLines))) {
    std::set<std::string_view> names(record.cells.begin(), record.cells.end());
    names.erase("");
    if (2 * names.size() < filled_columns || record.cells.size() < std::min<size_t>(2, filled_columns))
      continue;
    const std::tuple rank(!is_units_row(record), std::min(names.size(), layout.kinds.size()),
                          agreement(record, layout.kinds).values == 0);
    if (rank < best_rank) continue;
    best = &record;
    best_rank = rank;
  }
  // A lone name above several columns is their header too, so that the rows are refused as too long.
  const bool is_adjacent = above.size() == 1 && above[0].line + 1 == layout.first_data_line;
  return best == nullptr && is_adjacent && !above[0].cell(0).starts_with('#') ? above.data() : best;
}

}  // namespace

CellKind kind_of(std::string_view cell) {
  if (is_missing_word(cell)) return CellKind::missing;
  if (parse_quantity(cell, '.') || parse_quantity(cell, ',')) return CellKind::number;
  return looks_like_time(cell) ? CellKind::time : CellKind::text;
}

bool Layout::is_data(const Record& record) const {
  const auto [values, texts] = agreement(record, kinds);
  const size_t time_column = std::ranges::find(kinds, CellKind::time) - kinds.begin();
  if (time_column < kinds.size()) {
    const std::string_view time = record.cell(time_column);
    return has_digit(time) &&
           (values > texts || (kind_of(time) == CellKind::time && record.cells.size() > 1));
  }
  const CellKind first = kind_of(record.cell(0));
  if (lower_case(record.cell(0)).starts_with("total")) return false;
  if (!kinds.empty() && is_value(kinds[0]) && first != CellKind::missing) return is_value(first);
  return values > texts || (texts == 0 && record.cells.size() >= kinds.size());
}

Layout find_layout(std::string_view head) {
  const char separator = find_separator(head);
  RecordReader reader(separator);
  return find_layout([&] { return reader.next(head); }, separator);
}

Layout find_layout(const RecordSource& rows, char separator) {
  Layout layout{.separator = separator};
  const Sample sample(rows);
  const std::span<const Record> records = sample.records;
  if (records.empty()) return layout;
  layout.kinds = column_kinds(records);
  const size_t first = find_first_data(records, layout);
  layout.first_data_line = first < records.size() ? records[first].line : records.back().line + 1;
  if (const Record* header = find_header(records.first(first), layout)) {
    layout.header.assign(header->cells.begin(), header->cells.end());
    layout.header_line = header->line;
    // Below the header, a row with values is data that has a fault, and not a row of units.
    const Record& previous = records[first - 1];
    if (header != &previous && agreement(previous, layout.kinds).values > 0)
      layout.first_data_line = previous.line;
  }
  return layout;
}

}  // namespace tidegate::detail
