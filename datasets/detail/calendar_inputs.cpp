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

CalendarWave::CalendarWave(std::string_view name) : is_sine_(name.ends_with("sin")) {
  for (const Cycle& cycle : kCycles) {
    if (name == cycle.sine || name == cycle.cosine) phase_ = cycle.phase;
  }
  if (phase_ == nullptr) refuse("'{}' is not a calendar column. Fit the model again.", name);
}

double CalendarWave::operator()(Time local_time, Step step) const {
  const double angle = 2 * std::numbers::pi * phase_(local_time, step);
  return is_sine_ ? std::sin(angle) : std::cos(angle);
}

}  // namespace tidegate::detail
