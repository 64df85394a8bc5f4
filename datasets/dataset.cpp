#include <tidegate/datasets/dataset.hpp>
#include <tidegate/datasets/detail/calendar_inputs.hpp>
#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/column_names.hpp>
#include <tidegate/datasets/detail/fitting.hpp>
#include <tidegate/datasets/detail/inputs.hpp>
#include <tidegate/datasets/detail/limits.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/series.hpp>
#include <tidegate/datasets/detail/spacing.hpp>

namespace tidegate {
namespace {

using namespace detail;
using Kind = InputColumn::Kind;

constexpr int kLongestHorizon = 1'000'000;

Dataset start_dataset(const Table& table, const Grid& grid, int horizon) {
  if (horizon < 1 || horizon > kLongestHorizon)
    refuse("--horizon must be from 1 to {}, not {}.", kLongestHorizon, horizon);
  Dataset data{.source = table.source, .timeline = grid.timeline, .horizon = horizon, .notes = table.notes};
  data.notes.insert(data.notes.end(), grid.notes.begin(), grid.notes.end());
  return data;
}

/// The number of grid rows up to a target's last observed value.
int observed_rows(const Table& table, const Column& column, const Grid& grid, Limits limits) {
  if (column.numbers.empty() && column.type == Column::Type::text) {
    refuse("{}: column '{}' holds text such as '{}', but a target must hold numbers.", table.source,
           column.name, column.texts[0]);
  }
  const std::vector<double> values = number_series(table, column, grid, {.limits = limits}).values;
  const auto last =
      std::find_if_not(values.rbegin(), values.rend(), [](double value) { return std::isnan(value); });
  return static_cast<int>(values.rend() - last);
}

void set_rows(Dataset& data, int rows, const Grid& grid) {
  if (rows == 0)
    refuse("{} has no value of the target. Check the column, --missing and --limits.", data.source);
  data.rows = rows;
  if (rows < grid.rows) {
    data.notes.push_back(
        fmt::format("The target is empty after {}, so the series ends there, {} before the file does.",
                    data.time_text(rows - 1), counted(grid.rows - rows, "step")));
  }
}

struct Targets {
  std::vector<int> columns;
  int rows = 0;
};

Targets find_targets(const Table& table, const Grid& grid, const DataOptions& options,
                     const std::vector<Limits>& limits) {
  const auto with_rows = [&](std::vector<int> columns) {
    int rows = 0;
    for (const int column : columns)
      rows = std::max(rows, observed_rows(table, table.columns[column], grid, limits[column]));
    return Targets{std::move(columns), rows};
  };
  const ColumnNames names(table);
  if (!names.is_keyword(options.targets, "all")) {
    std::vector<int> columns = names.require_list(options.targets, "--target");
    if (columns.empty()) refuse("Name the column to forecast with --target.");
    return with_rows(std::move(columns));
  }
  // The targets say where the series ends, which moves the training part that they are judged on.
  for (int rows = grid.rows;;) {
    const TrainingPart training(table, grid, split_rows(rows, options.split).train.end);
    Targets targets = with_rows(usable_number_columns(training, options));
    if (targets.rows >= rows) return targets;
    rows = targets.rows;
  }
}

Schema fit_schema(const TrainingPart& training, const std::vector<int>& targets, const DataOptions& options,
                  const std::vector<Limits>& limits, std::vector<std::string>& notes) {
  const Scaler scaler = scaler_named(options.scaler);
  Schema schema{.step = training.grid.timeline.step, .read_options = training.table.options};
  for (const ChosenColumn chosen : choose_columns(training, targets, options, notes)) {
    schema.columns.push_back(fit_column(training, chosen, limits[chosen.column], scaler, notes));
  }
  if (options.calendar)
    std::ranges::move(calendar_columns(schema.step, training.rows), std::back_inserter(schema.columns));
  return schema;
}

void check_step(const Table& table, Step fitted) {
  const Step found = table.step();
  // A few days cannot show whether weekends are skipped, and one gap is no step.
  const bool is_daily =
      found == Step{Step::Unit::millisecond, kDay} || found.unit == Step::Unit::business_day;
  const bool fits_business_days =
      fitted.unit == Step::Unit::business_day && is_daily &&
      std::ranges::all_of(local_times(table), [](Time time) { return weekday_of(time) < 5; });
  const bool is_too_short = found.has_calendar() == fitted.has_calendar() && table.rows() < 3;
  if (found == fitted || fits_business_days || is_too_short) return;
  refuse(
      "The rows of {} are {} apart, but the model was fitted on rows {} apart. Give it data like that, or "
      "fit again.",
      table.source, found.words(), fitted.words());
}

}  // namespace

Dataset prepare(Table table, const DataOptions& options, int horizon) {
  const std::vector<Limits> limits = parse_limits(table, options.limits);
  const Grid grid = make_grid(table, table.step());
  refuse_stray_times(table, grid);
  Dataset data = start_dataset(table, grid, horizon);
  const Targets targets = find_targets(table, grid, options, limits);
  set_rows(data, targets.rows, grid);
  data.split = split_rows(data.rows, options.split);
  if (const int unused = data.rows - data.split.test.end; unused > 0) {
    data.notes.push_back(fmt::format("--split leaves the last {} unused.", counted(unused, "row")));
  }
  data.schema = fit_schema({table, grid, data.split.train.end}, targets.columns, options, limits, data.notes);
  write_inputs(table, grid, data);
  return data;
}

Dataset prepare(Table table, const Schema& schema, int horizon) {
  const ColumnNames names(table);
  check_step(table, schema.step);
  const Grid grid = make_grid(table, schema.step);
  Dataset data = start_dataset(table, grid, horizon);
  int rows = 0;
  for (const InputColumn& input : schema.columns) {
    if (input.kind != Kind::target) continue;
    rows = std::max(rows, observed_rows(table, table.columns[names.require(input.name, "the model")], grid,
                                        input.limits));
  }
  set_rows(data, rows, grid);
  data.split.test = {0, rows};
  data.schema = schema;
  write_inputs(table, grid, data);
  return data;
}

}  // namespace tidegate
