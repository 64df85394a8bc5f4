#pragma once

#include <tidegate/datasets/timeline.hpp>

#include <concepts>
#include <limits>
#include <optional>
#include <string_view>

namespace tidegate {

/// One cell of a raw row: a number, or a text that it refers to. NaN and the empty text are missing.
struct Cell {
  Cell() = default;
  Cell(double value) : number(value) {}
  template <std::convertible_to<std::string_view> Text>
  Cell(const Text& label) : text(label) {}

  double number = std::numeric_limits<double>::quiet_NaN();
  std::string_view text;
};

/// The time of a raw row, as a file would state it.
struct RowTime {
  /// On the local clock, or a step number.
  RowTime(Time local) : time(local) {}
  /// In UTC, with the minutes that the local clock is ahead.
  RowTime(Time utc, int offset_minutes) : time(utc), utc_offset(offset_minutes) {}

  /// From ISO 8601, with or without an offset. Throws InputError.
  static RowTime parse(std::string_view text);

  Time time;
  std::optional<int> utc_offset;
};

}  // namespace tidegate
