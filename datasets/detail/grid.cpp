#include <tidegate/core/support/size_limits.hpp>
#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/grid.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/most_common.hpp>
#include <tidegate/datasets/detail/spacing.hpp>

#include <limits>
#include <optional>

namespace tidegate::detail {
namespace {

constexpr int32_t kAbsent = -1;
/// A reading that is late by up to this part of a step is on time: 3 minutes of an hour.
constexpr int kJitterParts = 20;

int64_t ceil_div(int64_t value, int64_t divisor) { return -floor_div(-value, divisor); }

/// A step below a day is an instant, which must not see a later reading. A longer one names a period.
bool is_instant(Step step) { return step.has_calendar() && !follows_local_clock(step); }

int64_t lateness_of(Step step) { return is_instant(step) ? step.count / kJitterParts : (step.count - 1) / 2; }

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

[[noreturn]] void refuse_hole(const Table& table, Step step, std::optional<int64_t> most_steps = {}) {
  const Hole hole = widest_hole(table);
  const Time time = local_times(table)[hole.edge_row];
  refuse(
      "{}, row {}: {} is {:.0f} steps of {} from the rest, so the series would be mostly gaps{}. "
      "Correct or remove the rows that are far off, or use --time none for row order.",
      table.source, table.lines[hole.edge_row], table.has_calendar ? iso_time(time) : std::to_string(time),
      hole.length / nominal_length(step), step.words(),
      most_steps ? fmt::format(", past the limit of {} steps for these rows", *most_steps) : "");
}

/// One series on a grid of its own.
struct Placement {
  Timeline timeline;
  int rows = 0;
  std::vector<int32_t> row_of;
};

/// Where in the step the grid lies: where most rows are or, if the clock wanders, at the round time nearest
/// to most, moved on until hardly any row is later than `lateness`.
Time clock_phase(const std::vector<Time>& times, Time step, Time lateness) {
  std::vector<Time> offsets(times.size());
  std::ranges::transform(times, offsets.begin(), [&](Time time) { return floor_mod(time, step); });
  if (const Mode<Time> mode = most_common(offsets); mode.share > 0.5) return mode.value;

  const Time tick = round_step_within(step / 12);
  const Time phase = usual(offsets, [&](Time offset) { return (offset + tick / 2) / tick * tick % step; });
  for (Time& offset : offsets) offset = floor_mod(offset - phase + step / 2, step) - step / 2;
  const auto late = offsets.end() - 1 - std::ssize(offsets) / 100;
  std::ranges::nth_element(offsets, late);
  // Rows all over the step have no place of their own to keep.
  if (*late > step * 2 / 5) return phase;
  return phase + ceil_div(std::max<Time>(0, *late - lateness), tick) * tick;
}

Placement place_rows(const Table& table, Step step) {
  const std::vector<Time> times = follows_local_clock(step) ? local_times(table) : table.times;
  std::vector<int64_t> units = times;
  for (int64_t& unit : units) unit = unit_of(step, unit);
  const int64_t phase = is_instant(step)
                            ? clock_phase(times, step.count, lateness_of(step))
                            : usual(units, [&](int64_t unit) { return floor_mod(unit, step.count); });
  for (int64_t& unit : units) unit = steps_in(step, unit - phase);
  const auto [first, last] = std::ranges::minmax(units);
  if (const int64_t most = 10 * int64_t{table.rows()} + 100'000; last - first >= most)
    refuse_hole(table, step, most);

  Placement grid{.timeline = {step, first * step.count + phase}, .rows = static_cast<int>(last - first + 1)};
  grid.row_of.reserve(units.size());
  for (const int64_t unit : units) grid.row_of.push_back(static_cast<int32_t>(unit - first));

  Timeline& timeline = grid.timeline;
  if (step.unit == Step::Unit::month) {
    timeline.day_of_month = usual(times, day_of_month);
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

/// What laying out changed, over all series.
struct Changes {
  bool sorted = false;
  int merged = 0;
  int conflicts = 0;
  int first_merged_line = std::numeric_limits<int>::max();
  int moved = 0;
};

/// Counts merged rows, and returns the first of the table's rows at each row of the placement.
std::vector<int32_t> survey_rows(const Table& table, const SeriesGroup& group, const Placement& placement,
                                 Changes& changes) {
  std::vector<int32_t> first_at(placement.rows, kAbsent);
  for (size_t i = 0; i < group.rows.size(); ++i) {
    const int row = group.rows[i];
    int32_t& first = first_at[placement.row_of[i]];
    if (first == kAbsent) {
      first = row;
      continue;
    }
    ++changes.merged;
    changes.first_merged_line = std::min(changes.first_merged_line, table.lines[row]);
    changes.conflicts += cells_differ(table, row, first);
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

/// Each of many series may be sparse enough to pass alone, and a gap takes room in every column.
void check_steps(const Table& table, int64_t steps, Step step) {
  constexpr int64_t kMostSteps = 500'000'000, kFreeSteps = 1'000'000, kFreeCells = 50'000'000;
  const int64_t free = std::min(kFreeSteps, kFreeCells / std::max<int64_t>(1, std::ssize(table.columns)));
  const int64_t most = std::min(kMostSteps, 100 * int64_t{table.rows()} + free);
  if (steps <= most) return;
  refuse(
      "{} spans more than the limit of {} steps of {} for its {}, so it would be mostly gaps. Correct or "
      "remove the rows that are far off, or use --time none for row order.",
      table.source, most, step.words(), counted(table.rows(), "row"));
}

void add_series(const Table& table, const SeriesGroup& group, Grid& grid, Changes& changes) {
  const Table stamps = stamps_of(table, group.rows);
  const std::vector<Time> local = local_times(stamps);
  Placement placement = place_rows(stamps, grid.step);
  check_steps(table, int64_t{grid.rows} + placement.rows, grid.step);
  changes.sorted |= !std::ranges::is_sorted(stamps.times);
  const std::vector<int32_t> first_at = survey_rows(table, group, placement, changes);
  if (!table.utc_offsets.empty()) record_offsets(table, first_at, placement.timeline);
  for (int i = 0; i < stamps.rows(); ++i) {
    changes.moved += placement.timeline.local_time(placement.row_of[i]) != local[i];
    grid.row_of[group.rows[i]] = grid.rows + placement.row_of[i];
  }
  grid.series.push_back({group.name, std::move(placement.timeline), {grid.rows, grid.rows + placement.rows}});
  grid.rows += placement.rows;
}

void note_changes(const Changes& changes, Grid& grid) {
  if (changes.sorted) grid.notes.emplace_back("Sorted the rows by time.");
  if (changes.merged > 0) {
    grid.notes.push_back(
        fmt::format("Merged {} into another of the same time, first row {}; {} differed from it.",
                    counted(changes.merged, "row"), changes.first_merged_line, changes.conflicts));
  }
  if (const auto absent = grid.rows - (std::ssize(grid.row_of) - changes.merged); absent > 0) {
    grid.notes.push_back(fmt::format("The file has no row for {} of its {} times, {} apart.", absent,
                                     grid.rows, grid.step.words()));
  }
  if (changes.moved > 0) {
    grid.notes.push_back(
        fmt::format("Moved {} onto steps of {}.", counted(changes.moved, "row"), grid.step.words()));
  }
}

}  // namespace

int64_t unit_of(Step step, Time time) {
  if (step.unit == Step::Unit::month) return month_number(time);
  return step.unit == Step::Unit::business_day ? business_day_number(time) : time;
}

int64_t steps_in(Step step, int64_t units) { return ceil_div(units - lateness_of(step), step.count); }

int day_of_month(Time time) { return date_of(time + kDay).day == 1 ? 31 : date_of(time).day; }

std::vector<int> Grid::lengths() const {
  std::vector<int> result(series.size());
  std::ranges::transform(series, result.begin(), [](const Series& each) { return each.rows.size(); });
  return result;
}

int Grid::series_at(int row) const {
  const auto end_of = [](const Series& each) { return each.rows.end; };
  return static_cast<int>(std::ranges::upper_bound(series, row, {}, end_of) - series.begin());
}

int Grid::series_named(const std::string& name) const {
  return static_cast<int>(std::ranges::lower_bound(series, name, {}, &Series::name) - series.begin());
}

Time Grid::time_of(int table_row) const {
  const Series& holder = series[series_at(row_of[table_row])];
  return holder.timeline.time(row_of[table_row] - holder.rows.begin);
}

Grid make_grid(const Table& table, const std::vector<SeriesGroup>& groups, Step step) {
  if (groups.size() > kMostSeries) {
    refuse("{} has {} series, and the limit is {}. Check --series, or give a part of them.", table.source,
           groups.size(), kMostSeries);
  }
  Grid grid{.step = step, .row_of = std::vector<int32_t>(table.rows())};
  Changes changes;
  for (const SeriesGroup& group : groups) add_series(table, group, grid, changes);
  note_changes(changes, grid);
  return grid;
}

void refuse_stray_times(const Table& table, Step step) {
  const std::vector<Time> times = distinct_sorted(table.times);
  const Time span = times.back() - times.front();
  if (span < 2 * times.size() * nominal_length(step)) return;
  const Hole hole = widest_hole(table);
  if (2 * hole.length > span && hole.rows_beyond <= 1 + std::ssize(times) / 50) refuse_hole(table, step);
}

}  // namespace tidegate::detail
