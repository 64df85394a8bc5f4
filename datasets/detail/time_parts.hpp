#pragma once

#include <tidegate/datasets/detail/date_column.hpp>

#include <optional>
#include <string_view>
#include <vector>

namespace tidegate::detail {

/// A piece of the time that has a column of its own, in the order in which pieces add up.
enum class TimePart { year, week, quarter, month, day_of_year, day, hour, clock, minute, second, weekday };

struct PartColumn {
  TimePart part;
  int column;
};

/// The part that a column's name stands for, if any.
std::optional<TimePart> part_named(std::string_view name);

/// Whether a name says that its column is the time: "Date", "timestamp_utc", "Month".
bool is_time_name(std::string_view name);

/// Whether a column's first cells are all possible values of the part.
bool can_be_part(const Cells& cells, TimePart part);

/// Moves every time on by the column's part. A year starts them, and larger parts come before smaller ones.
void add_part(const RawTable& raw, PartColumn column, RowTimes& times);

}  // namespace tidegate::detail
