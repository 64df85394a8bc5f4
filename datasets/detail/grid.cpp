#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/grid.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/most_common.hpp>
#include <tidegate/datasets/detail/several_series.hpp>
#include <tidegate/datasets/detail/spacing.hpp>

namespace tidegate::detail {
namespace {

constexpr int32_t kAbsent = -1;

template <typename Measure>
int64_t usual(const std::vector<int64_t>& values, Measure measure) {
  std::vector<int64_t> measured(values.size());
  std::ranges::transform(values, measured.begin(), measure);
  return most_common(std::move(measured)).value;
}

/// The longest stretch without rows, and the table's row at the edge of its smaller side.
struct Hole {
  Time length = 0;
  int rows_beyond = 0;
  int edge_row = 0;
};

Hole widest_hole(const Table& table) {
  const std::vector<Time> times = distinct_sorted(table.times);
  const int count = static_cast<int>(times.size());
  Hole hole;
  Time edge = times[0];
  for (int i = 1; i < count; ++i) {
    if (times[i] - times[i - 1] <= hole.length) continue;
    hole = {times[i] - times[i - 1], std::min(i, count - i)};
    edge = 2 * i < count ? times[i - 1] : times[i];
  }
  hole.edge_row = static_cast<int>(std::ranges::find(table.times, edge) - table.times.begin());
  return hole;
}

[[noreturn]] void refuse_hole(const Table& table, Step step) {
  const Hole hole = widest_hole(table);
  const Time time = local_times(table)[hole.edge_row];
  refuse(
      "{}, row {}: {} is {:.0f} steps of {} from the rest, so the series would be mostly gaps. "
      "Correct or remove the rows that are far off, or use --time none for row order.",
      table.source, table.lines[hole.edge_row], table.has_calendar ? iso_time(time) : std::to_string(time),
      hole.length / nominal_length(step), step.words());
}

/// Puts each row at the nearest grid time. The grid lies where most of the rows already are.
Grid place_rows(const Table& table, Step step, const std::vector<Time>& times) {
  std::vector<int64_t> units = times;
  if (step.unit == Step::Unit::month) std::ranges::transform(times, units.begin(), month_number);
  if (step.unit == Step::Unit::business_day)
    std::ranges::transform(times, units.begin(), business_day_number);
  const int64_t phase = usual(units, [&](int64_t unit) { return floor_mod(unit, step.count); });
  for (int64_t& unit : units) unit = floor_div(unit - phase + step.count / 2, step.count);
  const auto [first, last] = std::ranges::minmax(units);
  if (last - first > 10 * int64_t{table.rows()} + 100'000) refuse_hole(table, step);

  Grid grid{.timeline = {step, first * step.count + phase}, .rows = static_cast<int>(last - first + 1)};
  grid.row_of.reserve(units.size());
  for (const int64_t unit : units) grid.row_of.push_back(static_cast<int32_t>(unit - first));

  Timeline& timeline = grid.timeline;
  if (step.unit == Step::Unit::month) {
    timeline.day_of_month =
        usual(times, [](Time time) { return date_of(time + kDay).day == 1 ? 31 : date_of(time).day; });
    timeline.start = midnight_in_month(timeline.start, timeline.day_of_month) + usual(times, time_of_day);
  } else if (step.unit == Step::Unit::business_day) {
    timeline.start = business_day_midnight(timeline.start) + usual(times, time_of_day);
  }
  return grid;
}

bool cells_differ(const Table& table, int row, int other) {
  return std::ranges::any_of(table.columns, [&](const Column& column) {
    return std::islessgreater(column.number(row), column.number(other)) ||
           column.text_code(row) != column.text_code(other);
  });
}

/// Notes merged and absent rows, and returns the first of the table's rows at each grid row.
std::vector<int32_t> survey_rows(const Table& table, Grid& grid) {
  std::vector<int32_t> first_at(grid.rows, kAbsent);
  int merged = 0;
  int conflicts = 0;
  int first_merged_line = 0;
  for (int row = 0; row < table.rows(); ++row) {
    int32_t& first = first_at[grid.row_of[row]];
    if (first == kAbsent) {
      first = row;
      continue;
    }
    if (merged++ == 0) first_merged_line = table.lines[row];
    conflicts += cells_differ(table, row, first);
  }
  if (merged > 0) {
    grid.notes.push_back(
        fmt::format("Merged {} into another of the same time, first row {}; {} differed from it.",
                    counted(merged, "row"), first_merged_line, conflicts));
  }
  if (const int absent = grid.rows - (table.rows() - merged); absent > 0) {
    grid.notes.push_back(fmt::format("The file has no row for {} of its {} times, {} apart.", absent,
                                     grid.rows, grid.timeline.step.words()));
  }
  return first_at;
}

void record_offsets(const Table& table, const std::vector<int32_t>& first_at, Timeline& timeline) {
  for (int row = 0; row < std::ssize(first_at); ++row) {
    if (first_at[row] == kAbsent) continue;
    const int minutes = table.utc_offsets[first_at[row]];
    if (timeline.offsets.empty() || timeline.offsets.back().minutes != minutes)
      timeline.offsets.push_back({row, minutes});
  }
  if (!follows_local_clock(timeline.step)) timeline.start += timeline.offsets[0].minutes * kMinute;
}

}  // namespace

Grid make_grid(const Table& table, Step step) {
  refuse_several_series(table);
  const std::vector<Time> local = local_times(table);
  Grid grid = place_rows(table, step, follows_local_clock(step) ? local : table.times);
  if (!std::ranges::is_sorted(table.times)) grid.notes.emplace_back("Sorted the rows by time.");
  const std::vector<int32_t> first_at = survey_rows(table, grid);
  if (!table.utc_offsets.empty()) record_offsets(table, first_at, grid.timeline);

  int moved = 0;
  for (int row = 0; row < table.rows(); ++row)
    moved += grid.timeline.local_time(grid.row_of[row]) != local[row];
  if (moved > 0) {
    grid.notes.push_back(
        fmt::format("Moved {} to the nearest step of {}.", counted(moved, "row"), step.words()));
  }
  return grid;
}

void refuse_stray_times(const Table& table, const Grid& grid) {
  if (grid.rows < 2 * table.rows()) return;
  const Hole hole = widest_hole(table);
  const bool is_most_of_span = 2 * hole.length > grid.rows * nominal_length(grid.timeline.step);
  if (is_most_of_span && hole.rows_beyond <= 1 + table.rows() / 50) refuse_hole(table, grid.timeline.step);
}

}  // namespace tidegate::detail
