#include <tidegate/core/support/random.hpp>
#include <tidegate/datasets/detail/yearly_dates.hpp>
#include <tidegate/tests/datasets/samples.hpp>

#include <set>

namespace {

using detail::YearlyDate;

std::string day_of(Time time) { return written(time / 1000, "%F"); }

/// Five years of daily load from 2024, which is lower on weekends and on the days whose date ends as listed.
std::string daily_load(const std::vector<std::string>& days_off, double weekend_dip = 20, int seed = 1) {
  Random random(seed);
  return csv("day,y", 1827, [&](int row) {
    const std::string day = written(kMonday + row * kDay, "%F");
    const bool is_off = std::ranges::any_of(days_off, [&](const auto& end) { return day.ends_with(end); });
    const double dip = row % 7 >= 5 ? weekend_dip : is_off ? 20 : 0;
    return fmt::format("{},{:.2f}", day, 100 + 10 * std::sin(row / 58.1) - dip + 2 * random.normal());
  });
}

std::set<std::string> holidays_in(const std::string& year, const Dataset& data) {
  std::set<std::string> days;
  for (const Time time : data.schema.holidays) {
    if (day_of(time).starts_with(year)) days.insert(day_of(time));
  }
  return days;
}

}  // namespace

TEST_CASE("yearly dates fall where the calendar has them") {
  using Kind = YearlyDate::Kind;
  // The earliest and latest Easters, and the two years that Gauss's first rule gets wrong.
  for (const char* easter :
       {"1818-03-22", "1943-04-25", "1954-04-18", "1981-04-19", "2024-03-31", "2038-04-25"})
    CHECK(day_of(YearlyDate{Kind::after_easter, 0, 0}.in_year(std::stoi(easter))) == easter);
  const YearlyDate thanksgiving{Kind::weekday_from, 11, 22, 3}, last_monday{Kind::weekday_from, 12, -7, 0};
  CHECK(day_of(thanksgiving.in_year(2024)) == "2024-11-28");
  CHECK(thanksgiving.words() == "the 4th Thu of Nov");
  CHECK(day_of(last_monday.in_year(2018)) == "2018-12-31");
  CHECK(day_of(last_monday.in_year(2023)) == "2023-12-25");
  CHECK(day_of(YearlyDate{Kind::off_weekend, 12, 25}.in_year(2021)) == "2021-12-27");
}

TEST_CASE("yearly dates that look like Sundays become holidays, in later years too") {
  // Christmas, a local day, and Good Friday.
  const std::string text =
      daily_load({"12-25", "09-16", "2024-03-29", "2025-04-18", "2026-04-03", "2027-03-26", "2028-04-14"});
  const Dataset data = prepared(text);
  CHECK(holidays_in("2030", data) == std::set<std::string>{"2030-04-19", "2030-09-16", "2030-12-25"});
  CHECK(data.schema.columns.back().name == "holiday");
  CHECK_THAT(joined(data.notes), mentions("25 Dec") && mentions("Easter -2") && mentions("16 Sep"));
  CHECK(prepared(text, {.holidays = "none"}).schema.holidays.empty());
  CHECK(prepared(text, {.calendar = false}).schema.holidays.empty());
}

TEST_CASE("a smooth trend has no Sundays, and so no holidays") {
  // A meter's reading, which runs ahead each Christmas.
  Random random(1);
  const std::string text = csv("day,y", 1827, [&](int row) {
    const std::string day = written(kMonday + row * kDay, "%F");
    return fmt::format("{},{}", day, row + 0.01 * random.normal() + (day.ends_with("12-25") ? 1.5 : 0));
  });
  CHECK(prepared(text).schema.holidays.empty());
}

TEST_CASE("noise, a single outage and days after the training part make no holidays") {
  CHECK(prepared(daily_load({}, 20, GENERATE(1, 2, 3))).schema.holidays.empty());
  CHECK(prepared(daily_load({"12-25"}, 0)).schema.holidays.empty());
  CHECK(prepared(daily_load({"2025-03-12"})).schema.holidays.empty());
  CHECK(prepared(daily_load({"2027-11-11", "2027-12-24", "2028-12-25"})).schema.holidays.empty());
}
