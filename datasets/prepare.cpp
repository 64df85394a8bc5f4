#include <tidegate/datasets/dataset.hpp>
#include <tidegate/datasets/detail/blocks.hpp>
#include <tidegate/datasets/detail/calendar_inputs.hpp>
#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/column_names.hpp>
#include <tidegate/datasets/detail/fitting.hpp>
#include <tidegate/datasets/detail/future_leak.hpp>
#include <tidegate/datasets/detail/gridding.hpp>
#include <tidegate/datasets/detail/holiday_finder.hpp>
#include <tidegate/datasets/detail/inputs.hpp>
#include <tidegate/datasets/detail/limits.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/scaling.hpp>
#include <tidegate/datasets/detail/season.hpp>
#include <tidegate/datasets/detail/series_split.hpp>
#include <tidegate/datasets/detail/spacing.hpp>
#include <tidegate/datasets/detail/target_rows.hpp>

namespace tidegate {
namespace {

using namespace detail;
using Kind = InputColumn::Kind;

constexpr int kLongestReach = 1'000'000;

Dataset start_dataset(const Table& table, const Grid& grid, Schema schema, Reach reach) {
  if (reach.horizon < 1 || reach.horizon > kLongestReach)
    refuse("--horizon must be from 1 to {}, not {}.", kLongestReach, reach.horizon);
  if (reach.gap < 0 || reach.gap > kLongestReach)
    refuse("--gap must be from 0 to {}, not {}.", kLongestReach, reach.gap);
  Dataset data{.source = table.source,
               .schema = std::move(schema),
               .horizon = reach.horizon,
               .gap = reach.gap,
               .notes = table.notes};
  data.schema.step = grid.step;
  data.notes.append_range(grid.notes);
  return data;
}

/// What a schema takes from the options as they are.
Schema unfitted_schema(const Table& table, const DataOptions& options) {
  Schema schema{.read_options = table.options,
                .scaler = options.scaler,
                .timezone = options.timezone,
                .spikes = options.spikes};
  for (const int column : ColumnNames(table).require_list(options.series, "--series"))
    schema.series.push_back(table.columns[column].name);
  if (!options.lists_holidays()) return schema;
  if (!table.has_calendar)
    refuse("--holidays needs dates, and {} has none. Leave it out, or check --time.", table.source);
  schema.holidays = options.holiday_dates.empty() ? read_holidays(options.holidays) : options.holiday_dates;
  return schema;
}

struct Targets {
  std::vector<int> columns;
  TargetRows rows;
};

Targets find_targets(const Table& table, const Grid& grid, const DataOptions& options,
                     const std::vector<Limits>& limits) {
  const auto with_rows = [&](std::vector<int> columns) {
    TargetRows rows(grid);
    for (const int column : columns) rows.add_target(table, table.columns[column], limits[column]);
    return Targets{std::move(columns), std::move(rows)};
  };
  const ColumnNames names(table);
  if (!names.is_keyword(options.targets, "all")) {
    std::vector<int> columns = names.require_list(options.targets, "--target");
    if (columns.empty()) refuse("Name the column to forecast with --target.");
    return with_rows(std::move(columns));
  }
  // The targets say where the series end, which moves the training part that they are judged on.
  std::vector<int> lengths = grid.lengths();
  for (;;) {
    const TrainingPart training(table, grid, split_series(grid, lengths, options.split).of_series);
    Targets targets = with_rows(usable_number_columns(training, options));
    if (targets.columns.empty())
      refuse("{} has no usable number column for --target all. Name the target.", table.source);
    std::vector<int> shorter = targets.rows.lengths();
    for (size_t i = 0; i < shorter.size(); ++i) shorter[i] = std::min(shorter[i], lengths[i]);
    if (shorter == lengths) return targets;
    lengths = std::move(shorter);
  }
}

void note_series_ends(const Grid& grid, const std::vector<int>& lengths, bool has_future, Dataset& data) {
  std::vector<std::string> empty;
  int trailing = 0;
  for (size_t i = 0; i < lengths.size(); ++i) {
    const int usable = lengths[i] + (has_future ? data.gap + data.horizon : 0);
    if (lengths[i] == 0)
      empty.push_back(grid.series[i].name);
    else
      trailing += std::max(0, grid.series[i].rows.size() - usable);
  }
  if (empty.size() == lengths.size())
    refuse("{} has no value of the target. Check the column, --missing and --limits.", data.source);
  if (!empty.empty()) {
    data.notes.push_back(fmt::format("Left out {} series without a value of the target: {}.", empty.size(),
                                     some_names(empty)));
  }
  if (trailing == 0) return;
  if (has_future) {
    data.notes.push_back(fmt::format("Left out {} beyond the horizon.", counted(trailing, "future row")));
  } else if (data.schema.series.empty()) {
    data.notes.push_back(
        fmt::format("The target is empty after {}, so the series ends there, {} before the file does.",
                    grid.series[0].timeline.text(lengths[0] - 1), counted(trailing, "step")));
  } else {
    data.notes.push_back(fmt::format("Each series ends at its last value of the target, which leaves out {}.",
                                     counted(trailing, "step")));
  }
}

std::vector<Split> split_and_note(const Grid& grid, const std::vector<int>& lengths,
                                  const std::vector<double>& parts, Dataset& data) {
  SeriesSplits splits = split_series(grid, lengths, parts);
  int unused = 0;
  for (size_t i = 0; i < lengths.size(); ++i) unused += lengths[i] - splits.of_series[i].test.end;
  if (unused > 0)
    data.notes.push_back(fmt::format("--split leaves the last {} unused.", counted(unused, "row")));
  if (lengths.size() > 1 && !parts.empty() && !splits.share_cuts)
    data.notes.emplace_back("The series' spans overlap little, so each is split on its own span.");
  return std::move(splits.of_series);
}

void fit_schema(const TrainingPart& training, const Targets& targets, const DataOptions& options,
                const std::vector<Limits>& limits, Dataset& data) {
  Schema& schema = data.schema;
  // Where all series are short, there are no better ones to wait for.
  const int enough = std::clamp(training.longest() / 2, 1, rows_for_a_scale(schema.step));
  for (int i = 0; !schema.series.empty() && i < std::ssize(training.rows); ++i) {
    if (targets.rows.observed_among(i, training.rows[i]) >= enough)
      schema.series_scales[training.grid.series[i].name] = {};
  }
  for (const ChosenColumn chosen : choose_columns(training, targets.columns, options, data.notes))
    fit_column(training, chosen, limits[chosen.column], schema, data.notes);
  refuse_future_leak(training, schema);
  if (options.calendar)
    std::ranges::move(calendar_columns(schema.step, training.longest()), std::back_inserter(schema.columns));
  if (options.calendar && options.holidays.empty()) {
    schema.holidays =
        find_holidays(training, training.table.columns[targets.columns[0]], schema.columns[0], data.notes);
  }
  if (!schema.holidays.empty())
    schema.columns.push_back({.name = std::string(kHolidayColumn), .kind = Kind::calendar});
}

/// Sets aside the rows from which each series without a scale in the schema gets one.
void start_new_series(const Grid& grid, const TargetRows& target_rows, Dataset& data) {
  if (data.schema.series.empty()) return;
  const int wanted = rows_for_a_scale(grid.step);
  std::vector<std::string> names;
  for (Series& series : data.series) {
    if (data.schema.series_scales.contains(series.name)) continue;
    series.first_origin += target_rows.rows_to_see(grid.series_named(series.name), wanted) - 1;
    names.push_back(series.name);
  }
  if (names.empty()) return;
  data.notes.push_back(
      fmt::format("Training saw little or nothing of {} series ({}). Each is scaled from its first {} "
                  "values, and scored only after them.",
                  names.size(), some_names(names), wanted));
}

void note_end_of_holidays(Dataset& data) {
  if (data.schema.holidays.empty() || data.schema.columns.back().kind != Kind::calendar) return;
  const int last_year = date_of(data.schema.holidays.back()).year;
  const auto runs_on = [&](const Series& series) {
    return date_of(series.timeline.local_time(series.block.end - 1 - series.rows.begin)).year > last_year;
  };
  if (std::ranges::none_of(data.series, runs_on)) return;
  data.notes.push_back(
      fmt::format("The holidays end in {}, so no later day counts as a holiday.", last_year));
}

/// In the first target of the series that has most training rows.
void find_seasons(Dataset& data) {
  const auto training_rows = [](const Series& series) { return series.split.train.size(); };
  const RowRange rows = std::ranges::max_element(data.series, {}, training_rows)->split.train;
  std::vector<double> values(rows.size());
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = data.observed[(rows.begin + i) * data.schema.target_count()];
  data.schema.found_seasons = find_own_seasons(values);
  if (data.schema.found_seasons.empty()) return;
  data.notes.push_back(
      fmt::format("In training, '{}' repeats every {} rows. --set season=N names another season.",
                  data.schema.columns[0].name, fmt::join(data.schema.found_seasons, " and ")));
}

/// Fitting and predicting both end here.
void finish_dataset(Table& table, const Grid& grid, const TargetRows& target_rows,
                    const std::vector<Split>& splits, std::optional<int> lookback, Dataset& data) {
  arrange_blocks(grid, target_rows.lengths(), splits, lookback, data);
  start_new_series(grid, target_rows, data);
  write_inputs(table, grid, data);
  note_end_of_holidays(data);
}

}  // namespace

Dataset prepare(Table table, const DataOptions& options, Reach reach) {
  const std::vector<Limits> limits = parse_limits(table, options.limits);
  if (options.split.empty()) refuse("--split is empty. Give three fractions, such as 0.7,0.15,0.15.");
  Schema schema = unfitted_schema(table, options);
  const Grid grid = lay_on_grid(table, schema);
  refuse_stray_times(table, grid.step);
  Dataset data = start_dataset(table, grid, std::move(schema), reach);
  const Targets targets = find_targets(table, grid, options, limits);
  const std::vector<int> lengths = targets.rows.lengths();
  note_series_ends(grid, lengths, !options.future.empty(), data);
  const std::vector<Split> splits = split_and_note(grid, lengths, options.split, data);
  fit_schema({table, grid, splits}, targets, options, limits, data);
  finish_dataset(table, grid, targets.rows, splits, std::nullopt, data);
  if (!grid.step.has_calendar()) find_seasons(data);
  return data;
}

Dataset prepare(Table table, const Schema& schema, Reach reach, int lookback,
                const std::vector<double>& split) {
  const Grid grid = lay_on_grid(table, schema);
  Dataset data = start_dataset(table, grid, schema, reach);
  const ColumnNames names(table);
  TargetRows target_rows(grid);
  for (const InputColumn& target : std::span(schema.columns).first(schema.target_count()))
    target_rows.add_target(table, table.columns[names.require(target.source, "the model")], target.limits);
  const std::vector<int> lengths = target_rows.lengths();
  note_series_ends(grid, lengths, schema.count(Kind::future) > 0, data);
  finish_dataset(table, grid, target_rows, split_and_note(grid, lengths, split, data), lookback, data);
  return data;
}

Table rows_before(const Table& table, std::string_view time, const Schema& schema) {
  Table on_grid = table;
  const Grid grid = lay_on_grid(on_grid, schema);
  const Time cut = best_clock(grid.series).parse(time);
  std::vector<int32_t> rows;
  for (int row = 0; row < table.rows(); ++row) {
    if (grid.time_of(row) < cut) rows.push_back(row);
  }
  if (rows.empty()) refuse("{} has no rows before {}. Give a later time.", table.source, time);
  return select_rows(table, rows);
}

}  // namespace tidegate
