#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/number_text.hpp>
#include <tidegate/datasets/detail/spacing.hpp>
#include <tidegate/datasets/detail/time_text.hpp>
#include <tidegate/datasets/row.hpp>
#include <tidegate/datasets/timeline.hpp>

#include <cmath>

namespace tidegate {
namespace {

using namespace detail;

/// A step in the largest unit that divides it.
struct Amount {
  double count;
  std::string_view noun;
  std::string_view iso_pattern;
};

Amount amount_of(Step step) {
  const auto count = static_cast<double>(step.count);
  if (step.unit == Step::Unit::number) return {count, "step", ""};
  if (step.unit == Step::Unit::business_day) return {count, "business day", "P{}D"};
  if (step.unit == Step::Unit::month) {
    return step.count % 12 == 0 ? Amount{count / 12, "year", "P{}Y"} : Amount{count, "month", "P{}M"};
  }
  if (step.count % kDay == 0) return {count / kDay, "day", "P{}D"};
  if (step.count % kHour == 0) return {count / kHour, "hour", "PT{}H"};
  if (step.count % kMinute == 0) return {count / kMinute, "minute", "PT{}M"};
  return {count / kSecond, "second", "PT{}S"};
}

int offset_at(const std::vector<Timeline::Offset>& offsets, int row) {
  if (offsets.empty()) return 0;
  return std::prev(
             std::ranges::upper_bound(offsets.begin() + 1, offsets.end(), row, {}, &Timeline::Offset::row))
      ->minutes;
}

template <typename Clock>
int first_row_from(Time wanted, Step step, Clock time_at) {
  // The estimate is off by a few rows at most, or by a change of the clock.
  constexpr double kFar = 2e9;
  const double estimate = (wanted - time_at(0)) / nominal_length(step);
  if (std::abs(estimate) >= kFar) return static_cast<int>(std::copysign(kFar, estimate));
  int row = static_cast<int>(estimate);
  while (time_at(row) < wanted) ++row;
  while (time_at(row - 1) >= wanted) --row;
  return row;
}

}  // namespace

std::string iso_time(Time time) {
  const Date date = date_of(time);
  const Time clock = time_of_day(time);
  std::string text = fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", date.year, date.month, date.day,
                                 clock / kHour, clock / kMinute % 60, clock / kSecond % 60);
  if (clock % kSecond != 0) text += fmt::format(".{:03}", clock % kSecond);
  return text;
}

RowTime RowTime::parse(std::string_view text) {
  const auto stamp = parse_stamp(text, DateOrder::year_first);
  if (!stamp || stamp->has_short_year) refuse("'{}' is not a time such as 2024-01-31T18:00:00.", text);
  if (!stamp->offset_minutes) return stamp->local;
  return {stamp->local - *stamp->offset_minutes * kMinute, *stamp->offset_minutes};
}

std::string Step::iso() const {
  const Amount amount = amount_of(*this);
  return fmt::format(fmt::runtime(amount.iso_pattern), amount.count);
}

std::string Step::words() const {
  const Amount amount = amount_of(*this);
  return fmt::format("{} {}{}", amount.count, amount.noun, amount.count == 1 ? "" : "s");
}

std::vector<int> Step::seasons() const {
  std::vector<int> result;
  for (const Time cycle : {kDay, kWeek, kYear}) {
    const double steps = cycle / nominal_length(*this);
    if (has_calendar() && steps >= 2 && steps < 1e9) result.push_back(static_cast<int>(std::lround(steps)));
  }
  return result;
}

Time Timeline::local_time(int row) const {
  const int64_t units = row * step.count;
  if (step.unit == Step::Unit::month) {
    return midnight_in_month(month_number(start) + units, day_of_month) + time_of_day(start);
  }
  if (step.unit == Step::Unit::business_day) {
    return business_day_midnight(business_day_number(start) + units) + time_of_day(start);
  }
  const int clock_change = follows_local_clock(step) ? 0 : offset_at(offsets, row) - offset_at(offsets, 0);
  return start + units + clock_change * kMinute;
}

Time Timeline::time(int row) const { return local_time(row) - offset_at(offsets, row) * kMinute; }

std::string Timeline::text(int row) const {
  if (!step.has_calendar()) return std::to_string(local_time(row));
  if (offsets.empty()) return iso_time(local_time(row));
  const int minutes = offset_at(offsets, row);
  return fmt::format("{}{}{:02}:{:02}", iso_time(local_time(row)), minutes < 0 ? '-' : '+',
                     std::abs(minutes) / 60, std::abs(minutes) % 60);
}

Time Timeline::parse(std::string_view typed) const {
  std::optional<Stamp> wanted;
  if (step.has_calendar()) {
    wanted = parse_stamp(trimmed(typed), DateOrder::year_first);
  } else if (const auto number = parse_plain_number(trimmed(typed)); number && std::abs(*number) < 1e15) {
    wanted = Stamp{std::llround(*number)};
  }
  if (!wanted || wanted->has_short_year)
    refuse("'{}' is not a time of this data. Write it like {}.", typed, text(0));

  if (offsets.empty()) return wanted->local;
  const int row = first_row_from(wanted->local, step, [&](int each) { return local_time(each); });
  return wanted->local - wanted->offset_minutes.value_or(offset_at(offsets, row)) * kMinute;
}

int Timeline::row_at(Time wanted) const {
  return first_row_from(wanted, step, [&](int row) { return time(row); });
}

int Timeline::season_position(int row, int period) const {
  int64_t units = local_time(row);
  if (step.unit == Step::Unit::month) units = month_number(units);
  if (step.unit == Step::Unit::business_day) units = business_day_number(units);
  return static_cast<int>(floor_mod(floor_div(units, step.count), period));
}

}  // namespace tidegate
