#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/grid.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/row_clock.hpp>
#include <tidegate/datasets/detail/spacing.hpp>

namespace tidegate::detail {
namespace {

constexpr int kMostSteps = 1'000'000'000;
constexpr Time kLargestStepNumber = 1'000'000'000'000'000;

Time local_time(RowTime time) { return time.time + time.utc_offset.value_or(0) * kMinute; }

bool is_possible(RowTime time, Step step) {
  if (!step.has_calendar())
    return !time.utc_offset && time.time > -kLargestStepNumber && time.time < kLargestStepNumber;
  return is_in_calendar(time.time) && std::abs(time.utc_offset.value_or(0) * kMinute) < kDay;
}

}  // namespace

RowClock::RowClock(const Schema& schema, int steps_ahead)
    : steps_ahead_(steps_ahead), timeline_{schema.step} {
  if (!schema.timezone.empty()) zone_.emplace(schema.timezone);
  timeline_.offsets.reserve(steps_ahead + 1);
  spare_offsets_.reserve(steps_ahead + 1);
}

RowTime RowClock::in_zone(RowTime time, std::optional<RowTime> previous) const {
  if (!is_possible(time, timeline_.step)) {
    refuse("{} is not a time for this model. Give {}.", time.time,
           timeline_.step.has_calendar() ? "milliseconds since 1970, and any offset in minutes"
                                         : "a step number, without an offset");
  }
  if (zone_ && !time.utc_offset && takes_zone(timeline_.step)) {
    const ZoneOffsets::Readings offsets = zone_->of_local(time.time);
    const bool is_repeated = previous && time.time - offsets.first * kMinute <= previous->time;
    time = {time.time - (is_repeated ? offsets.second : offsets.first) * kMinute, 0};
  }
  if (zone_ && time.utc_offset) time.utc_offset = zone_->at(time.time);
  if (previous && previous->utc_offset.has_value() != time.utc_offset.has_value())
    refuse("This row differs from those before it in stating a UTC offset. Give one always, or never.");
  return time;
}

int RowClock::steps_to(RowTime time) const {
  const Step step = timeline_.step;
  const int64_t steps = steps_in(step, follows_local_clock(step)
                                           ? unit_of(step, local_time(time)) - unit_of(step, timeline_.start)
                                           : time.time - timeline_.time(0));
  if (steps >= 0 && steps <= kMostSteps) return static_cast<int>(steps);
  refuse("A row for {} cannot follow the one for {}. Give the rows in order, or reset the stream.",
         step.has_calendar() ? iso_time(local_time(time)) : std::to_string(time.time), timeline_.text(0));
}

void RowClock::start(RowTime time) {
  timeline_.start = local_time(time);
  if (timeline_.step.unit == Step::Unit::month) timeline_.day_of_month = day_of_month(timeline_.start);
  timeline_.offsets.assign(time.utc_offset ? 1 : 0, {0, time.utc_offset.value_or(0)});
  look_ahead();
}

void RowClock::advance(int steps, std::optional<int> utc_offset) {
  if (timeline_.offsets.size() > 1) timeline_.offsets.resize(1);
  timeline_.start = timeline_.local_time(steps);
  if (timeline_.offsets.empty()) return;
  int& minutes = timeline_.offsets[0].minutes;
  const int now = utc_offset.value_or(zone_ ? zone_->at(timeline_.time(0)) : minutes);
  if (!follows_local_clock(timeline_.step)) timeline_.start += (now - minutes) * kMinute;
  minutes = now;
  look_ahead();
}

void RowClock::look_ahead() {
  if (zone_) zone_->follow(timeline_, steps_ahead_ + 1, spare_offsets_);
}

}  // namespace tidegate::detail
