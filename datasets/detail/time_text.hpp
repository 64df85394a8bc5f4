#pragma once

#include <tidegate/datasets/timeline.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace tidegate::detail {

/// How to read a date such as 01/02/03. Only a whole column can tell.
enum class DateOrder { day_first, month_first, year_first };

/// Two-digit years are read as this year and the 99 after it.
inline constexpr int kFirstShortYear = 1940;

struct Stamp {
  Time local = 0;
  std::optional<int> offset_minutes;
  bool depends_on_order = false;
  bool has_short_year = false;
  bool lacks_day = false;
};

/// A date in any usual spelling, with or without a time of day and an offset.
std::optional<Stamp> parse_stamp(std::string_view text, DateOrder order);

/// Whether the text is a date in some order.
bool is_stamp(std::string_view text);

/// A time that follows a strptime pattern, in which %f is a fraction of a second.
std::optional<Stamp> parse_stamp(std::string_view text, const std::string& pattern);

/// A time of day on its own, such as "18:00", "18.00.00" or "6 PM".
std::optional<Stamp> parse_clock(std::string_view text);

/// Whether the text has the shape of a date or a time of day, valid or not.
bool looks_like_time(std::string_view text);

/// 1 to 12 for an English month name or its abbreviation, in lower case.
std::optional<int> month_from_name(std::string_view word);

}  // namespace tidegate::detail
