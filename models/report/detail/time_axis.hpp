#pragma once

#include <span>
#include <string>
#include <vector>

namespace tidegate::page {

struct TimeTick {
  size_t row;
  /// The context (the day of an hour, the year of a day) is given only where it changes.
  std::string label, context;

  bool operator==(const TimeTick&) const = default;
};

/// The rows that open a round interval, on the times' own clock: the shortest interval whose labels have room
/// in `width` pixels. Times that are neither ISO 8601 nor whole numbers are counted from 1.
std::vector<TimeTick> time_ticks(std::span<const std::string> times, int width);

/// "1", "2" and so on: the times of steps and epochs.
std::vector<std::string> counted(size_t count);

/// "3 Mar 2024, 06:00", with no more of the clock than any of them needs, and the UTC offset where they
/// differ.
std::vector<std::string> times_in_words(std::span<const std::string> times);

}  // namespace tidegate::page
