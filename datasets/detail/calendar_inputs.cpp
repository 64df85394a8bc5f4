#include <tidegate/datasets/detail/calendar_inputs.hpp>
#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/spacing.hpp>

#include <cmath>
#include <numbers>

namespace tidegate::detail {
namespace {

double phase_of_year(Time time, Step step) {
  if (step.unit == Step::Unit::month) return (date_of(time).month - 1) / 12.0;
  const int year = date_of(time).year;
  return static_cast<double>(time - midnight({year})) / (midnight({year + 1}) - midnight({year}));
}

struct Cycle {
  std::string_view sine;
  std::string_view cosine;
  Time length;
  double (*phase)(Time, Step);
};

constexpr Cycle kCycles[] = {
    {"day_sin", "day_cos", kDay,
     [](Time time, Step) { return static_cast<double>(time_of_day(time)) / kDay; }},
    {"week_sin", "week_cos", kWeek, [](Time time, Step) { return weekday_of(time) / 7.0; }},
    {"year_sin", "year_cos", 365 * kDay, phase_of_year}};

}  // namespace

std::vector<InputColumn> calendar_columns(Step step, int training_rows) {
  std::vector<InputColumn> columns;
  const double length = nominal_length(step);
  for (const Cycle& cycle : kCycles) {
    if (!step.has_calendar() || length >= cycle.length || training_rows * length < cycle.length) continue;
    for (const std::string_view name : {cycle.sine, cycle.cosine}) {
      columns.push_back({.name = std::string(name), .kind = InputColumn::Kind::calendar});
    }
  }
  return columns;
}

std::vector<Time> read_holidays(const std::string& path) {
  Table table;
  try {
    table = read_table(path);
  } catch (const InputError& error) {
    refuse("--holidays takes a file of dates such as 2024-12-25, one a line. {}", error.what());
  }
  if (!table.has_calendar)
    refuse("--holidays {} holds no dates. Write one such as 2024-12-25 on each line.", path);
  std::vector<Time> days = local_times(table);
  for (Time& day : days) day -= time_of_day(day);
  return distinct_sorted(std::move(days));
}

CalendarInput::CalendarInput(std::string_view name, const std::vector<Time>& holidays)
    : holidays_(holidays), is_sine_(name.ends_with("sin")) {
  for (const Cycle& cycle : kCycles) {
    if (name == cycle.sine || name == cycle.cosine) phase_ = cycle.phase;
  }
  if (phase_ == nullptr && name != kHolidayColumn)
    refuse("'{}' is not a calendar column. Fit the model again.", name);
}

double CalendarInput::operator()(const Timeline& timeline, int row) const {
  const Time time = timeline.local_time(row);
  if (phase_ == nullptr) {
    // A week or a month counts if any of its days is a holiday.
    const Time day = time - time_of_day(time);
    const bool spans_days = nominal_length(timeline.step) >= 2 * kDay;
    const auto next = std::ranges::lower_bound(holidays_, day);
    return next != holidays_.end() &&
           *next + kDay <= (spans_days ? timeline.local_time(row + 1) : day + kDay);
  }
  const double angle = 2 * std::numbers::pi * phase_(time, timeline.step);
  return is_sine_ ? std::sin(angle) : std::cos(angle);
}

}  // namespace tidegate::detail
