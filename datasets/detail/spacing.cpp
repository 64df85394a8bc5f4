#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/most_common.hpp>
#include <tidegate/datasets/detail/spacing.hpp>

#include <cmath>
#include <functional>
#include <optional>

namespace tidegate::detail {
namespace {

constexpr Time kRoundSteps[] = {
    10,          20,          50,           100,          200,          250,          500,
    kSecond,     2 * kSecond, 5 * kSecond,  10 * kSecond, 15 * kSecond, 30 * kSecond, kMinute,
    2 * kMinute, 5 * kMinute, 10 * kMinute, 15 * kMinute, 20 * kMinute, 30 * kMinute, kHour,
    2 * kHour,   3 * kHour,   4 * kHour,    6 * kHour,    12 * kHour,   kDay,         kWeek};

template <typename Measure>
std::vector<int64_t> differences(std::span<const Time> times, Measure measure) {
  std::vector<int64_t> result;
  result.reserve(times.size());
  for (size_t i = 1; i < times.size(); ++i) result.push_back(measure(times[i]) - measure(times[i - 1]));
  return result;
}

/// For a logger whose clock wanders: the round step near the median spacing, if there is one.
std::optional<Time> round_step_near_median(std::vector<Time> gaps) {
  const auto middle = gaps.begin() + std::ssize(gaps) / 2;
  std::ranges::nth_element(gaps, middle);
  for (const Time step : kRoundSteps) {
    if (10 * std::abs(*middle - step) <= step) return step;
  }
  return std::nullopt;
}

bool is_monthly(std::span<const Time> times, Mode<Time> gap) {
  if (gap.value < 27 * kDay) return false;
  // Months differ in length, so nearly equal gaps are a fixed step, unless the day of the month stays too.
  const auto day_changes = differences(times, [](Time time) { return date_of(time).day; });
  return gap.share < 0.9 || most_common(day_changes).value == 0 || date_of(times[0] + kDay).day == 1;
}

bool skips_weekends(std::span<const Time> times) {
  const bool spans_weekend = times.back() - times.front() >= (7 - weekday_of(times.front())) * kDay;
  return spans_weekend && std::ranges::none_of(times, [](Time time) { return weekday_of(time) >= 5; });
}

}  // namespace

std::vector<Time> distinct_sorted(std::vector<Time> times) {
  if (!std::ranges::is_sorted(times)) std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

Step infer_step(std::span<const Time> times, bool has_calendar) {
  using enum Step::Unit;
  if (times.size() < 2) return has_calendar ? Step{millisecond, kDay} : Step{};
  const std::vector<Time> gaps = differences(times, std::identity());
  Mode<Time> gap = most_common(gaps);
  if (!has_calendar) return {number, gap.value};
  if (is_monthly(times, gap))
    return {month, std::max<int64_t>(1, most_common(differences(times, month_number)).value)};
  if (gap.share < 0.5) gap.value = round_step_near_median(gaps).value_or(gap.value);
  return gap.value == kDay && skips_weekends(times) ? Step{business_day, 1} : Step{millisecond, gap.value};
}

Time round_step_within(Time length) {
  const Time* longer = std::ranges::upper_bound(kRoundSteps, length);
  return longer == kRoundSteps ? 1 : longer[-1];
}

double nominal_length(Step step) {
  if (step.unit == Step::Unit::month) return step.count * (kYear / 12.0);
  return step.count * (step.unit == Step::Unit::business_day ? kWeek / 5.0 : 1.0);
}

bool is_within_reach(Step step, int64_t steps) {
  return steps * nominal_length(step) <= (step.has_calendar() ? 20'000.0 * kYear : 1e18);
}

bool follows_local_clock(Step step) { return step.has_calendar() && nominal_length(step) >= kDay; }

std::vector<Time> local_times(const Table& table) {
  std::vector<Time> times = table.times;
  for (size_t row = 0; row < table.utc_offsets.size(); ++row) times[row] += table.utc_offsets[row] * kMinute;
  return times;
}

bool has_only_weekdays(const Table& table) {
  return std::ranges::all_of(local_times(table), [](Time time) { return weekday_of(time) < 5; });
}

}  // namespace tidegate::detail
