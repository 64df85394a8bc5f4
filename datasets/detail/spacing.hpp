#pragma once

#include <tidegate/datasets/table.hpp>
#include <tidegate/datasets/timeline.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace tidegate::detail {

std::vector<Time> distinct_sorted(std::vector<Time> times);

/// The usual spacing of distinct, sorted times.
Step infer_step(std::span<const Time> times, bool has_calendar);

/// The longest round duration, such as 5 minutes, that is at most `length`.
Time round_step_within(Time length);

/// A step's mean length, in the unit of Time.
double nominal_length(Step step);

/// Whether so many steps before or after any time that can be read are still a time that can be written.
bool is_within_reach(Step step, int64_t steps);

/// Whether a step is counted on the file's own clock, where a day is a day even when the offset changes.
bool follows_local_clock(Step step);

/// The table's times on the file's own clock.
std::vector<Time> local_times(const Table& table);

bool has_only_weekdays(const Table& table);

/// The timeline that knows the most changes of offset, and so reads a typed time best.
template <typename Series>
const Timeline& best_clock(const std::vector<Series>& series) {
  return std::ranges::max_element(series, {}, [](const Series& each) { return each.timeline.offsets.size(); })
      ->timeline;
}

}  // namespace tidegate::detail
