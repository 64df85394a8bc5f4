#include <tidegate/models/report/detail/time_axis.hpp>

#include <fmt/core.h>

#include <charconv>
#include <optional>

#include <tidegate/datasets/detail/civil.hpp>

namespace tidegate::page {
namespace {

using namespace tidegate::detail;

enum class Unit { number, millisecond, second, minute, day, month, year };

std::optional<int64_t> whole_number(std::string_view text) {
  int64_t value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && stop == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// Where "Z" or "+01:00" starts, or the end.
size_t offset_start(std::string_view iso) { return std::min(iso.find_first_of("Z+-", 10), iso.size()); }

std::optional<Time> local_time(std::string_view iso) {
  if (iso.size() < 7 || iso[4] != '-') return std::nullopt;
  iso = iso.substr(0, offset_start(iso));
  const auto field = [&](size_t start, size_t length, int absent) {
    return start < iso.size() ? static_cast<int>(whole_number(iso.substr(start, length)).value_or(0))
                              : absent;
  };
  const Date date{field(0, 4, 0), field(5, 2, 1), field(8, 2, 1)};
  if (!is_valid(date)) return std::nullopt;
  return midnight(date) + field(11, 2, 0) * kHour + field(14, 2, 0) * kMinute + field(17, 2, 0) * kSecond +
         field(20, 3, 0);
}

/// Empty unless every text can be read.
std::vector<Time> read_all(std::span<const std::string> texts,
                           std::optional<Time> (*read)(std::string_view)) {
  std::vector<Time> times;
  for (const std::string& text : texts) {
    const std::optional<Time> time = read(text);
    if (!time) return {};
    times.push_back(*time);
  }
  return times;
}

std::string_view month_name(Date date) {
  return std::string_view("JanFebMarAprMayJunJulAugSepOctNovDec").substr(3 * (date.month - 1), 3);
}

std::string day_name(Date date) { return fmt::format("{} {}", date.day, month_name(date)); }

std::string clock_text(Time time, Unit unit) {
  const Time clock = time_of_day(time);
  std::string text = fmt::format("{:02}:{:02}", clock / kHour, clock / kMinute % 60);
  if (unit <= Unit::second) text += fmt::format(":{:02}", clock / kSecond % 60);
  if (unit == Unit::millisecond) text += fmt::format(".{:03}", clock % kSecond);
  return text;
}

/// The coarsest unit, up to a day, that states every one of the times exactly.
Unit precision_of(std::span<const Time> times) {
  Unit unit = Unit::day;
  for (const Time time : times) {
    if (time % kDay != 0) unit = std::min(unit, Unit::minute);
    if (time % kMinute != 0) unit = std::min(unit, Unit::second);
    if (time % kSecond != 0) unit = Unit::millisecond;
  }
  return unit;
}

struct Interval {
  Unit unit;
  /// In months for months and years, else in the times' own unit.
  int64_t length;

  bool is_in_months() const { return unit >= Unit::month; }
  Time longest() const { return is_in_months() ? length * 31 * kDay : length; }

  int64_t number_at(Time time) const {
    // Weeks start on Monday, and 1970 on a Thursday.
    const Time shift = unit == Unit::day && length % kWeek == 0 ? 3 * kDay : 0;
    return floor_div(is_in_months() ? month_number(time) : time + shift, length);
  }

  TimeTick tick(size_t row, Time time) const {
    if (unit == Unit::number) return {row, std::to_string(time), ""};
    const Date date = date_of(time);
    const std::string year = std::to_string(date.year);
    if (unit == Unit::year) return {row, year, ""};
    if (unit == Unit::month) return {row, std::string(month_name(date)), year};
    if (unit == Unit::day) return {row, day_name(date), year};
    return {row, clock_text(time, unit), day_name(date)};
  }
};

std::vector<Interval> round_intervals(bool has_calendar) {
  std::vector<Interval> intervals;
  const auto add = [&](Unit unit, int64_t base, std::initializer_list<int> multiples) {
    for (const int multiple : multiples) intervals.push_back({unit, base * multiple});
  };
  const auto add_decades = [&](Unit unit, int64_t base, int decades) {
    for (; decades > 0; --decades, base *= 10) add(unit, base, {1, 2, 5});
  };
  if (!has_calendar) {
    add_decades(Unit::number, 1, 17);
    return intervals;
  }
  add_decades(Unit::millisecond, 1, 3);
  add(Unit::second, kSecond, {1, 2, 5, 10, 15, 30});
  add(Unit::minute, kMinute, {1, 2, 5, 10, 15, 30});
  add(Unit::minute, kHour, {1, 2, 3, 6, 12});
  add(Unit::day, kDay, {1, 2, 3, 7, 14});
  add(Unit::month, 1, {1, 2, 3, 6});
  add_decades(Unit::year, 12, 4);
  return intervals;
}

/// Nothing if two labels would crowd each other.
std::optional<std::vector<TimeTick>> ticks_every(Interval interval, std::span<const Time> times, Time step,
                                                 int width) {
  constexpr double kLetterWidth = 7, kLeastGap = 16, kMostTicks = 9;
  const double row_width = width / std::max(times.size() - 1.0, 1.0);
  std::vector<TimeTick> ticks;
  std::string context;
  // Only a rise counts, so the hour that daylight saving repeats is marked once.
  int64_t reached = interval.number_at(times[0] - step);
  for (size_t row = 0; row < times.size(); ++row) {
    const int64_t number = interval.number_at(times[row]);
    const bool marks_every_row = interval.longest() < 2 * step;
    if (number <= reached && !(row == 0 && marks_every_row)) continue;
    reached = number;
    TimeTick tick = interval.tick(row, times[row]);
    const double room = std::max(tick.label.size() * kLetterWidth + kLeastGap, width / kMostTicks);
    if (!ticks.empty() && (row - ticks.back().row) * row_width < room) return std::nullopt;
    if (tick.context == context) {
      tick.context.clear();
    } else {
      context = tick.context;
    }
    ticks.push_back(std::move(tick));
  }
  return ticks;
}

}  // namespace

std::vector<TimeTick> time_ticks(std::span<const std::string> texts, int width) {
  if (texts.empty()) return {};
  std::vector<Time> times = read_all(texts, local_time);
  const bool has_calendar = !times.empty();
  if (times.empty()) times = read_all(texts, whole_number);
  if (times.empty()) return time_ticks(counted(texts.size()), width);

  // Weekends and clock changes lengthen single gaps, and never two in a row.
  Time step = has_calendar && precision_of(times) == Unit::day ? kDay : has_calendar ? kMinute : 1;
  if (times.size() > 1) step = times[1] - times[0];
  if (times.size() > 2) step = std::min(step, times[2] - times[1]);
  step = std::max<Time>(step, 1);

  for (const Interval interval : round_intervals(has_calendar)) {
    if (interval.longest() < step) continue;
    if (auto ticks = ticks_every(interval, times, step, width)) return std::move(*ticks);
  }
  return {};
}

std::vector<std::string> counted(size_t count) {
  std::vector<std::string> numbers(count);
  for (size_t i = 0; i < count; ++i) numbers[i] = std::to_string(i + 1);
  return numbers;
}

std::vector<std::string> times_in_words(std::span<const std::string> texts) {
  std::vector<std::string> words(texts.begin(), texts.end());
  const std::vector<Time> times = read_all(texts, local_time);
  const Unit unit = precision_of(times);
  const auto offset = [](std::string_view iso) { return iso.substr(offset_start(iso)); };
  const bool offsets_differ =
      std::ranges::any_of(texts, [&](const std::string& text) { return offset(text) != offset(texts[0]); });
  for (size_t i = 0; i < times.size(); ++i) {
    const Date date = date_of(times[i]);
    words[i] = fmt::format("{} {}", day_name(date), date.year);
    if (unit == Unit::day) continue;
    words[i] += fmt::format(", {}", clock_text(times[i], unit));
    if (offsets_differ) words[i] += fmt::format(" {}", offset(texts[i]));
  }
  return words;
}

}  // namespace tidegate::page
