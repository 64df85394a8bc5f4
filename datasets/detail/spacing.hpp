#pragma once

#include <tidegate/datasets/table.hpp>
#include <tidegate/datasets/timeline.hpp>

#include <span>
#include <vector>

namespace tidegate::detail {

std::vector<Time> distinct_sorted(std::vector<Time> times);

/// The usual spacing of distinct, sorted times.
Step infer_step(std::span<const Time> times, bool has_calendar);

/// A step's mean length, in the unit of Time.
double nominal_length(Step step);

/// Whether a step is counted on the file's own clock, where a day is a day even when the offset changes.
bool follows_local_clock(Step step);

/// The table's times on the file's own clock.
std::vector<Time> local_times(const Table& table);

}  // namespace tidegate::detail
