#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/column_choice.hpp>
#include <tidegate/datasets/detail/column_names.hpp>
#include <tidegate/datasets/detail/grid_values.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/season.hpp>
#include <tidegate/datasets/detail/sentinel.hpp>
#include <tidegate/datasets/detail/series_split.hpp>
#include <tidegate/datasets/detail/several_series.hpp>
#include <tidegate/datasets/inspection.hpp>

#include <algorithm>

namespace tidegate {
namespace {

using namespace detail;

ColumnSummary summarize(const Column& column, const ReadOptions& options) {
  ColumnSummary summary{column.name, column.type, column.missing};
  const std::vector<double> observed = observed_values(column.numbers);
  if (column.type != Column::Type::number || observed.empty()) return summary;
  summary.mean = column.mean();
  summary.low = std::ranges::min(observed);
  summary.high = std::ranges::max(observed);
  if (const auto sentinel = find_sentinel(observed, options)) {
    summary.sentinel = sentinel->code;
    summary.sentinel_rows = sentinel->count;
  }
  return summary;
}

/// Such cells are neither missing nor part of the mean.
void note_text_among_numbers(const Table& table, const Column& column, std::vector<std::string>& notes) {
  if (column.type != Column::Type::number || column.texts.empty()) return;
  const auto is_text = [](int32_t code) { return code != Column::kNoText; };
  const auto first = std::ranges::find_if(column.text_codes, is_text);
  notes.push_back(fmt::format(
      "'{0}' has text among its numbers in {1}, first '{2}' in row {3}. Correct it, or give --missing '{2}'.",
      column.name, counted(std::ranges::count_if(column.text_codes, is_text), "row"), column.texts[*first],
      table.lines[first - column.text_codes.begin()]));
}

void count_gaps_and_duplicates(const Grid& grid, Inspection& result) {
  std::vector<int32_t> places = grid.row_of;
  std::ranges::sort(places);
  // Each series has a row at its first and last time, so no gap runs from one into the next.
  for (size_t i = 1; i < places.size(); ++i) {
    const int absent = places[i] - places[i - 1] - 1;
    result.duplicates += absent < 0;
    if (absent <= 0) continue;
    ++result.gaps.count;
    result.gaps.steps += absent;
    if (absent <= result.gaps.longest) continue;
    result.gaps.longest = absent;
    const Grid::Series& series = grid.series[grid.series_at(places[i])];
    result.gaps.longest_start = series.timeline.text(places[i - 1] + 1 - series.rows.begin);
  }
}

/// The first usable column with a name that people forecast, else the last.
std::optional<int> likeliest_target(const Table& table, const Grid& grid,
                                    const std::vector<std::string>& series_columns) {
  constexpr std::string_view kUsualWords[] = {"target", "demand", "load",  "power", "sales",
                                              "close",  "price",  "value", "volume"};
  const TrainingPart all_rows(table, grid, split_series(grid, grid.lengths(), {1, 0, 0}).of_series);
  const std::vector<int> usable = usable_number_columns(all_rows, {.series = series_columns});
  if (usable.empty()) return std::nullopt;
  for (const std::string_view word : kUsualWords) {
    for (const int column : usable) {
      const std::string name = lower_case(table.columns[column].name);
      if (name == "y" || name.contains(word)) return column;
    }
  }
  return usable.back();
}

/// The column's values in the longest series, without a sentinel.
std::vector<double> longest_series(const Column& column, std::optional<double> sentinel, const Grid& grid) {
  const RowRange rows = std::ranges::max_element(grid.series, {}, [](const Grid::Series& each) {
                          return each.rows.size();
                        })->rows;
  std::vector<double> values(grid.rows, NAN);
  for (int row = 0; row < std::ssize(grid.row_of); ++row) {
    if (column.number(row) != sentinel) values[grid.row_of[row]] = column.number(row);
  }
  return {values.begin() + rows.begin, values.begin() + rows.end};
}

/// The shortest season of the calendar, if the validation part would hold it with room to spare.
int usual_horizon(Step step, int rows) {
  constexpr int kLongest = 288, kWithoutSeason = 12;
  const std::vector<int> seasons = step.seasons();
  const int wanted = seasons.empty() || seasons[0] > kLongest ? kWithoutSeason : seasons[0];
  return std::clamp(rows / 12, 1, wanted);
}

void inspect_rows(const Table& table, std::optional<int> target, Inspection& result) {
  const std::vector<SeriesGroup> groups = group_series(table, result.series_columns);
  result.series = static_cast<int>(groups.size());
  if (result.series > 1) result.step = usual_step(table, groups);
  const Grid grid = make_grid(table, groups, result.step);
  count_gaps_and_duplicates(grid, result);
  if (!target) target = likeliest_target(table, grid, result.series_columns);
  if (!target)
    refuse("{} has no column of numbers that vary, so there is nothing to forecast.", table.source);
  result.target = table.columns[*target].name;
  const std::vector<double> values =
      longest_series(table.columns[*target], result.columns[*target].sentinel, grid);
  const Season season = find_season(values, result.step.seasons());
  result.season = season.steps;
  result.season_correlation = season.correlation;
  result.horizon = usual_horizon(result.step, static_cast<int>(values.size()));
  refuse_stray_times(table, grid.step);
}

}  // namespace

Inspection inspect(const Table& table, const std::string& target, const std::vector<std::string>& series) {
  Inspection result{.rows = table.rows(), .step = table.step(), .notes = table.notes};
  if (series.empty()) result.series_columns = find_series_columns(table, group_series(table, {}));
  for (const int column : ColumnNames(table).require_list(series, "--series"))
    result.series_columns.push_back(table.columns[column].name);
  if (table.has_calendar) {
    result.start = iso_time(std::ranges::min(table.times));
    result.end = iso_time(std::ranges::max(table.times));
  }
  for (const Column& column : table.columns) {
    result.columns.push_back(summarize(column, table.options));
    note_text_among_numbers(table, column, result.notes);
  }

  std::optional<int> asked_for;
  if (!target.empty()) {
    asked_for = ColumnNames(table).require(target, "--target");
    if (table.columns[*asked_for].type != Column::Type::number)
      refuse("{}: column '{}' does not hold numbers. Choose another --target.", table.source, target);
  }
  try {
    inspect_rows(table, asked_for, result);
  } catch (const InputError& error) {
    // A file that cannot be fitted is the one that most needs describing.
    result.obstacle = error.what();
  }
  return result;
}

}  // namespace tidegate
