#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/several_series.hpp>
#include <tidegate/datasets/detail/spacing.hpp>

#include <algorithm>
#include <optional>
#include <unordered_map>

namespace tidegate::detail {
namespace {

/// A number for each row, from 0 up; equal numbers are one group.
struct Groups {
  std::vector<int32_t> of_row;
  int count = 0;
};

template <typename Key>
Groups rank_keys(const std::vector<Key>& keys) {
  std::vector<Key> distinct = keys;
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  Groups groups{.count = static_cast<int>(distinct.size())};
  for (const Key& key : keys)
    groups.of_row.push_back(std::ranges::lower_bound(distinct, key) - distinct.begin());
  return groups;
}

Groups split_further(const Groups& groups, const Groups& by) {
  std::vector<int64_t> keys(groups.of_row.size());
  for (size_t row = 0; row < keys.size(); ++row)
    keys[row] = int64_t{groups.of_row[row]} * by.count + by.of_row[row];
  return rank_keys(keys);
}

/// The rows grouped by a column that could name series: each of its values has a row at nearly every time
/// between its first and its last. A measurement or a weather type comes and goes.
std::optional<Groups> as_series_names(const Column& column, const Groups& times) {
  struct Span {
    int first;
    int last;
  };
  if (column.type == Column::Type::time || column.missing > 0) return std::nullopt;
  const int rows = static_cast<int>(times.of_row.size());
  std::unordered_map<double, int32_t> ids;
  std::vector<Span> spans;
  Groups groups;
  for (int row = 0; row < rows; ++row) {
    const bool is_text = column.text_code(row) != Column::kNoText;
    if (!is_text && column.number(row) != std::floor(column.number(row))) return std::nullopt;
    // Numbers here are whole, so a half keeps the texts apart from them.
    const auto [id, is_new] =
        ids.try_emplace(is_text ? column.text_code(row) + 0.5 : column.number(row), groups.count);
    const int time = times.of_row[row];
    if (is_new) spans.push_back({time, time});
    groups.count += is_new;
    if (3 * groups.count > rows) return std::nullopt;
    Span& span = spans[id->second];
    span = {std::min(span.first, time), std::max(span.last, time)};
    groups.of_row.push_back(id->second);
  }
  double spanned = 0;
  for (const Span& span : spans) spanned += span.last - span.first + 1;
  return rows >= 0.6 * spanned ? std::optional(std::move(groups)) : std::nullopt;
}

}  // namespace

std::vector<std::string> find_series_columns(const Table& table, const std::vector<SeriesGroup>& groups) {
  // An hour that the clock repeats once a year is no second series, even with a column that marks it.
  int repeats = table.rows();
  for (const SeriesGroup& group : groups)
    repeats -= static_cast<int>(distinct_sorted(stamps_of(table, group.rows).times).size());
  if (repeats <= 2 || 100 * repeats < table.rows()) return {};

  const Groups times = rank_keys(table.times);
  Groups named{std::vector<int32_t>(table.rows())};
  for (const SeriesGroup& group : groups) {
    for (const int row : group.rows) named.of_row[row] = named.count;
    ++named.count;
  }
  Groups told_apart = split_further(times, named);
  std::vector<std::string> names;
  for (const Column::Type type : {Column::Type::text, Column::Type::boolean, Column::Type::number}) {
    for (const Column& column : table.columns) {
      const auto series = column.type == type ? as_series_names(column, times) : std::nullopt;
      if (!series) continue;
      Groups finer = split_further(told_apart, *series);
      if (20 * (finer.count - told_apart.count) < repeats) continue;
      told_apart = std::move(finer);
      names.push_back(column.name);
      if (10 * (table.rows() - told_apart.count) <= repeats) return names;
    }
  }
  return {};
}

void refuse_several_series(const Table& table, const std::vector<SeriesGroup>& groups,
                           std::vector<std::string> id_columns) {
  const std::vector<std::string> further = find_series_columns(table, groups);
  if (further.empty()) return;
  id_columns.append_range(further);
  refuse("{} holds {} series: its times repeat, told apart by '{}'. Give --series '{}'.", table.source,
         group_series(table, id_columns).size(), fmt::join(id_columns, "' and '"),
         fmt::join(id_columns, ","));
}

}  // namespace tidegate::detail
