#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/yearly_dates.hpp>

#include <fmt/format.h>

#include <array>

namespace tidegate::detail {
namespace {

using DateKind = YearlyDate::Kind;

constexpr int kMonday = 0, kThursday = 3, kFriday = 4, kSunday = 6, kLastWeek = -7;

Time first_from(Time day, int weekday) { return day + floor_mod(weekday - weekday_of(day), 7) * kDay; }

/// The Sunday after the Gregorian calendar's full moon of spring.
Time easter_sunday(int year) {
  const int lunar_year = year % 19, century = year / 100;
  const int correction = century - century / 4 - (8 * century + 13) / 25;
  int days = (19 * lunar_year + 15 + correction) % 30;
  if (days == 29 || (days == 28 && lunar_year > 10)) --days;
  return first_from(midnight({year, 3, 21}) + (days + 1) * kDay, kSunday);
}

void add_date(int month, int day, std::vector<YearlyDate>& dates) {
  for (const DateKind kind : {DateKind::fixed, DateKind::off_weekend}) dates.push_back({kind, month, day});
}

void add_feasts(std::initializer_list<int> days, std::vector<YearlyDate>& dates) {
  for (const int day : days) dates.push_back({DateKind::after_easter, 0, day});
}

}  // namespace

Time YearlyDate::in_year(int year) const {
  if (kind == DateKind::after_easter) return easter_sunday(year) + day * kDay;
  const Time date =
      day > 0 ? midnight({year, month, day}) : midnight_in_month(year * 12 + month, 1) + day * kDay;
  if (kind == DateKind::weekday_from) return first_from(date, weekday);
  return kind == DateKind::off_weekend && weekday_of(date) > kFriday ? first_from(date, kMonday) : date;
}

std::string YearlyDate::words() const {
  constexpr std::array kMonths{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                               "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  constexpr std::array kWeekdays{"Mon", "Tue", "Wed", "Thu", "Fri"};
  constexpr std::array kOrdinals{"1st", "2nd", "3rd", "4th"};
  if (kind == DateKind::after_easter) return fmt::format("Easter {:+}", day);
  const char* name = kMonths.at(month - 1);
  if (kind != DateKind::weekday_from) return fmt::format("{} {}", day, name);
  if (day > 0 && day % 7 != 1) return fmt::format("the {} from {} {}", kWeekdays.at(weekday), day, name);
  return fmt::format("the {} {} of {}", day > 0 ? kOrdinals.at(day / 7) : "last", kWeekdays.at(weekday),
                     name);
}

std::vector<YearlyDate> common_holidays() {
  std::vector<YearlyDate> dates;
  for (const auto& [month, day] : {std::pair{12, 25}, {1, 1}}) add_date(month, day, dates);
  // Good Friday, Easter Monday, Ascension and Whit Monday.
  add_feasts({-2, 1, 39, 50}, dates);
  for (const auto& [month, day] : {std::pair{1, 15},
                                   {2, 15},
                                   {5, 1},
                                   {5, 18},
                                   {5, kLastWeek},
                                   {6, 8},
                                   {8, 1},
                                   {8, kLastWeek},
                                   {9, 1},
                                   {10, 8}})
    dates.push_back({DateKind::weekday_from, month, day, kMonday});
  dates.insert(dates.end(),
               {{DateKind::weekday_from, 11, 22, kThursday}, {DateKind::weekday_from, 11, 23, kFriday}});
  for (const auto& [month, day] : {std::pair{12, 26},
                                   {12, 24},
                                   {12, 31},
                                   {5, 1},
                                   {1, 26},
                                   {4, 25},
                                   {7, 1},
                                   {7, 4},
                                   {7, 14},
                                   {8, 15},
                                   {10, 3},
                                   {11, 1},
                                   {11, 11}})
    add_date(month, day, dates);
  return dates;
}

std::vector<YearlyDate> all_yearly_dates() {
  std::vector<YearlyDate> dates;
  // Carnival, Maundy Thursday and Corpus Christi.
  add_feasts({-48, -47, -3, 60}, dates);
  for (int month = 1; month <= 12; ++month) {
    for (int weekday = kMonday; weekday <= kFriday; ++weekday) {
      for (const int day : {1, 8, 15, 22, kLastWeek})
        dates.push_back({DateKind::weekday_from, month, day, weekday});
    }
  }
  for (Time time = midnight({2001}); time < midnight({2002}); time += kDay)
    add_date(date_of(time).month, date_of(time).day, dates);
  return dates;
}

}  // namespace tidegate::detail
