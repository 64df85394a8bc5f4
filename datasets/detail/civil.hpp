#pragma once

#include <tidegate/datasets/timeline.hpp>

#include <algorithm>
#include <chrono>

namespace tidegate::detail {

inline constexpr Time kSecond = 1000;
inline constexpr Time kMinute = 60 * kSecond;
inline constexpr Time kHour = 60 * kMinute;
inline constexpr Time kDay = 24 * kHour;
inline constexpr Time kWeek = 7 * kDay;
inline constexpr Time kYear = 365 * kDay + 6 * kHour;

/// Spreadsheets count days from 1899-12-30, unless a workbook says that it counts from 1904.
inline constexpr int kSerialOf1970 = 25'569;

inline int64_t floor_div(int64_t value, int64_t divisor) { return value / divisor - (value % divisor < 0); }
inline int64_t floor_mod(int64_t value, int64_t divisor) {
  return value - floor_div(value, divisor) * divisor;
}

struct Date {
  int year = 1970;
  int month = 1;
  int day = 1;
};

inline std::chrono::year_month_day to_chrono(Date date) {
  return {std::chrono::year(date.year), std::chrono::month(date.month), std::chrono::day(date.day)};
}

inline bool is_valid(Date date) {
  return date.year >= 1 && date.year <= 9999 && date.month <= 12 && date.day <= 31 && to_chrono(date).ok();
}

inline Time midnight(Date date) {
  return std::chrono::sys_days(to_chrono(date)).time_since_epoch().count() * kDay;
}

inline bool is_in_calendar(Time time) { return time >= midnight({1}) && time < midnight({10'000}); }

inline Date date_of(Time time) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(floor_div(time, kDay)))};
  return {int(date.year()), int(unsigned(date.month())), int(unsigned(date.day()))};
}

inline Time time_of_day(Time time) { return floor_mod(time, kDay); }

/// Monday is 0.
inline int weekday_of(Time time) { return static_cast<int>(floor_mod(floor_div(time, kDay) + 3, 7)); }

/// The Monday of a numbered week. Week 1 is the one that holds 4 January.
inline Time iso_week_start(int year, int64_t week) {
  const Time fourth = midnight({year, 1, 4});
  return fourth - weekday_of(fourth) * kDay + (week - 1) * kWeek;
}

/// Months since the start of year 0.
inline int64_t month_number(Time time) {
  const Date date = date_of(time);
  return date.year * 12 + date.month - 1;
}

/// That day of the numbered month, or its last day if it is shorter.
inline Time midnight_in_month(int64_t number, int day) {
  Date date{static_cast<int>(floor_div(number, 12)), static_cast<int>(floor_mod(number, 12)) + 1, day};
  while (date.day > 28 && !to_chrono(date).ok()) --date.day;
  return midnight(date);
}

/// Weekdays since Monday 1969-12-29. A weekend has the number of the Monday after it.
inline int64_t business_day_number(Time time) {
  return floor_div(floor_div(time, kDay) + 3, 7) * 5 + std::min(weekday_of(time), 5);
}

inline Time business_day_midnight(int64_t number) {
  return (floor_div(number, 5) * 7 + floor_mod(number, 5) - 3) * kDay;
}

}  // namespace tidegate::detail
