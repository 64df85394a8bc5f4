#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/column_names.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/series_groups.hpp>
#include <tidegate/datasets/detail/spacing.hpp>

#include <map>
#include <numeric>
#include <span>
#include <unordered_map>

namespace tidegate::detail {
namespace {

std::string id_at(const Table& table, const Column& column, int row) {
  if (const int32_t code = column.text_code(row); code != Column::kNoText) return column.texts[code];
  if (column.type == Column::Type::time)
    refuse("{}: column '{}' holds times, so it cannot name a --series.", table.source, column.name);
  if (std::isnan(column.number(row))) {
    refuse("{}, row {}: the --series column '{}' is empty or reads as missing. Give every row its series.",
           table.source, table.lines[row], column.name);
  }
  return fmt::format("{}", column.number(row));
}

/// The cell's bytes, as the table holds them.
void append_cell(std::string& bytes, const Column& column, int row) {
  const auto append = [&](auto value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); };
  append(column.text_code(row));
  append(column.number(row));
}

/// A vector that is empty for want of such cells stays so.
template <typename T>
std::vector<T> picked(const std::vector<T>& values, const std::vector<int32_t>& rows) {
  std::vector<T> result(values.empty() ? 0 : rows.size());
  for (size_t i = 0; i < result.size(); ++i) result[i] = values[rows[i]];
  return result;
}

}  // namespace

std::vector<SeriesGroup> group_series(const Table& table, const std::vector<std::string>& id_columns) {
  if (id_columns.empty()) {
    std::vector<SeriesGroup> groups(1);
    groups[0].rows.resize(table.rows());
    std::ranges::iota(groups[0].rows, 0);
    return groups;
  }
  const std::vector<int> columns = ColumnNames(table).require_list(id_columns, "--series");
  std::map<std::vector<std::string>, std::vector<int32_t>> rows_by_ids;
  std::vector<std::string> ids(columns.size());
  // Only the first row with the same cells is worth spelling out and comparing as text.
  std::unordered_map<std::string, std::vector<int32_t>*> rows_by_cells;
  std::string cells;
  for (int row = 0; row < table.rows(); ++row) {
    cells.clear();
    for (const int column : columns) append_cell(cells, table.columns[column], row);
    std::vector<int32_t>*& rows = rows_by_cells[cells];
    if (rows == nullptr) {
      for (size_t i = 0; i < columns.size(); ++i) ids[i] = id_at(table, table.columns[columns[i]], row);
      rows = &rows_by_ids[ids];
    }
    rows->push_back(row);
  }
  std::vector<SeriesGroup> groups;
  groups.reserve(rows_by_ids.size());
  for (auto& [key, rows] : rows_by_ids)
    groups.push_back({fmt::format("{}", fmt::join(key, "/")), std::move(rows)});
  std::ranges::sort(groups, {}, &SeriesGroup::name);
  if (const auto twin = std::ranges::adjacent_find(groups, {}, &SeriesGroup::name); twin != groups.end()) {
    refuse(
        "{}, row {}: two series have the name '{}' once their ids are joined. Take the '/' out of the ids.",
        table.source, table.lines[twin->rows[0]], twin->name);
  }
  return groups;
}

Table stamps_of(const Table& table, const std::vector<int32_t>& rows) {
  return {.source = table.source,
          .lines = picked(table.lines, rows),
          .has_calendar = table.has_calendar,
          .is_unix_time = table.is_unix_time,
          .times = picked(table.times, rows),
          .utc_offsets = picked(table.utc_offsets, rows)};
}

Table select_rows(const Table& table, const std::vector<int32_t>& rows) {
  Table selection = stamps_of(table, rows);
  selection.options = table.options;
  selection.notes = table.notes;
  for (const Column& column : table.columns) {
    const auto is_missing = [&](int row) {
      return column.missing > 0 && std::isnan(column.number(row)) && column.text_code(row) == Column::kNoText;
    };
    selection.columns.push_back({.name = column.name,
                                 .type = column.type,
                                 .missing = static_cast<int>(std::ranges::count_if(rows, is_missing)),
                                 .numbers = picked(column.numbers, rows),
                                 .text_codes = picked(column.text_codes, rows),
                                 .texts = column.texts});
  }
  return selection;
}

Step usual_step(const Table& table, const std::vector<SeriesGroup>& groups) {
  if (groups.size() == 1) return table.step();
  std::map<std::pair<Step::Unit, int64_t>, size_t> votes;
  for (const SeriesGroup& group : groups) {
    const Step step = stamps_of(table, group.rows).step();
    votes[{step.unit, step.count}] += group.rows.size() - 1;
  }
  const auto [unit, count] =
      std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
  // Weekends stay on the grid if any series has them.
  if (unit == Step::Unit::business_day && !has_only_weekdays(table)) return {Step::Unit::millisecond, kDay};
  return {unit, count};
}

std::string some_names(const std::vector<std::string>& names) {
  const size_t listed = std::min<size_t>(names.size(), 3);
  return fmt::format("'{}'{}", fmt::join(std::span(names).first(listed), "', '"),
                     listed < names.size() ? fmt::format(" and {} more", names.size() - listed) : "");
}

}  // namespace tidegate::detail
