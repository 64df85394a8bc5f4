#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/column_choice.hpp>
#include <tidegate/datasets/detail/column_names.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/season.hpp>
#include <tidegate/datasets/detail/sentinel.hpp>
#include <tidegate/datasets/detail/series.hpp>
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

void count_gaps_and_duplicates(const Grid& grid, const SeriesIds& series, Inspection& result) {
  std::vector<std::pair<int32_t, int32_t>> places(grid.row_of.size());
  for (size_t row = 0; row < places.size(); ++row) places[row] = {series.of(row), grid.row_of[row]};
  std::ranges::sort(places);
  for (size_t i = 1; i < places.size(); ++i) {
    if (places[i].first != places[i - 1].first) continue;
    const int absent = places[i].second - places[i - 1].second - 1;
    result.duplicates += absent < 0;
    if (absent <= 0) continue;
    ++result.gaps.count;
    result.gaps.steps += absent;
    if (absent <= result.gaps.longest) continue;
    result.gaps.longest = absent;
    result.gaps.longest_start = grid.timeline.text(places[i - 1].second + 1);
  }
}

/// The first usable column with a name that people forecast, else the last.
std::optional<int> likeliest_target(const Table& table, const Grid& grid) {
  constexpr std::string_view kUsualWords[] = {"target", "demand", "load",  "power", "sales",
                                              "close",  "price",  "value", "volume"};
  const std::vector<int> usable = usable_number_columns({table, grid, grid.rows}, {});
  if (usable.empty()) return std::nullopt;
  for (const std::string_view word : kUsualWords) {
    for (const int column : usable) {
      const std::string name = lower_case(table.columns[column].name);
      if (name == "y" || name.find(word) != std::string::npos) return column;
    }
  }
  return usable.back();
}

/// The column's values in the first series, from its first time to its last, without a sentinel.
std::vector<double> first_series(const Column& column, std::optional<double> sentinel, const Grid& grid,
                                 const SeriesIds& series) {
  std::vector<double> values(grid.rows, NAN);
  int first = grid.rows;
  int last = 0;
  for (int row = 0; row < std::ssize(grid.row_of); ++row) {
    if (series.of(row) != series.of(0)) continue;
    first = std::min(first, grid.row_of[row]);
    last = std::max(last, grid.row_of[row]);
    if (column.number(row) != sentinel) values[grid.row_of[row]] = column.number(row);
  }
  return {values.begin() + first, values.begin() + last + 1};
}

/// The shortest season of the calendar, if the validation part would hold it with room to spare.
int usual_horizon(Step step, int rows) {
  constexpr int kLongest = 288, kWithoutSeason = 12;
  const std::vector<int> seasons = step.seasons();
  const int wanted = seasons.empty() || seasons[0] > kLongest ? kWithoutSeason : seasons[0];
  return std::clamp(rows / 12, 1, wanted);
}

void inspect_rows(const Table& table, const SeriesIds& series, std::optional<int> target,
                  Inspection& result) {
  const Grid grid = place_rows(table, result.step);
  count_gaps_and_duplicates(grid, series, result);
  if (!target) target = likeliest_target(table, grid);
  if (!target)
    refuse("{} has no column of numbers that vary, so there is nothing to forecast.", table.source);
  result.target = table.columns[*target].name;
  const std::vector<double> values =
      first_series(table.columns[*target], result.columns[*target].sentinel, grid, series);
  const Season season = find_season(values, result.step.seasons());
  result.season = season.steps;
  result.season_correlation = season.correlation;
  result.horizon = usual_horizon(result.step, static_cast<int>(values.size()));
  refuse_several_series(table, series);
  refuse_stray_times(table, grid);
}

}  // namespace

Inspection inspect(const Table& table, const std::string& target) {
  const SeriesIds series = find_series(table);
  Inspection result{.rows = table.rows(),
                    .step = table.step(),
                    .series = series.count,
                    .series_columns = series.columns,
                    .notes = table.notes};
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
    inspect_rows(table, series, asked_for, result);
  } catch (const InputError& error) {
    // A file that cannot be fitted is the one that most needs describing.
    result.obstacle = error.what();
  }
  return result;
}

}  // namespace tidegate
