#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/grid_values.hpp>
#include <tidegate/datasets/detail/holiday_finder.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/statistics.hpp>
#include <tidegate/datasets/detail/yearly_dates.hpp>

#include <array>
#include <map>
#include <set>

namespace tidegate::detail {
namespace {

constexpr int kHours = 24, kYearsJudged = 12, kYearsListed = 50;

/// The target's mean in each hour of a day; NaN where it has none.
using Profile = std::array<double, kHours>;
using Profiles = std::map<Time, Profile>;

/// The training part's last years, over all series, each of which is standardised.
Profiles daily_profiles(const TrainingPart& training, const std::vector<double>& values) {
  std::map<Time, std::pair<Profile, Profile>> sums_and_counts;
  for (size_t i = 0; i < training.rows.size(); ++i) {
    const Grid::Series& series = training.grid.series[i];
    const std::span own = series.of(values, training.rows[i]);
    const std::vector<double> observed = observed_values(own);
    const double deviation = observed.empty() ? 0 : deviation_of(observed);
    if (deviation == 0) continue;
    const double mean = mean_of(observed);
    const int first = series.timeline.row_at(series.timeline.time(std::ssize(own)) - kYearsJudged * kYear);
    for (int row = std::max(0, first); row < std::ssize(own); ++row) {
      if (std::isnan(own[row])) continue;
      const Time time = series.timeline.local_time(row);
      auto& [sums, counts] = sums_and_counts[time - time_of_day(time)];
      sums[time_of_day(time) / kHour] += (own[row] - mean) / deviation;
      ++counts[time_of_day(time) / kHour];
    }
  }
  Profiles profiles;
  for (const auto& [day, both] : sums_and_counts)
    std::ranges::transform(both.first, both.second, profiles[day].begin(), std::divides());
  return profiles;
}

/// The median over the days that lie so many weeks from `day`.
Profile usual_profile(const Profiles& profiles, Time day, std::initializer_list<int> weeks) {
  std::vector<const Profile*> days;
  for (const int week : weeks) {
    if (const auto found = profiles.find(day + week * kWeek); found != profiles.end())
      days.push_back(&found->second);
  }
  Profile usual;
  std::vector<double> values;
  for (int hour = 0; hour < kHours; ++hour) {
    values.clear();
    for (const Profile* profile : days) {
      if (!std::isnan((*profile)[hour])) values.push_back((*profile)[hour]);
    }
    usual[hour] = values.empty() ? NAN : quantile_of(values, 0.5);
  }
  return usual;
}

Profile operator-(Profile left, const Profile& right) {
  std::ranges::transform(left, right, left.begin(), std::minus());
  return left;
}

/// Over the hours that both have. Going `by_shape` leaves out each one's mean.
double inner_product(const Profile& left, const Profile& right, bool by_shape) {
  double hours = 0, left_sum = 0, right_sum = 0, products = 0;
  for (int hour = 0; hour < kHours; ++hour) {
    if (std::isnan(left[hour] + right[hour])) continue;
    ++hours;
    left_sum += left[hour];
    right_sum += right[hour];
    products += left[hour] * right[hour];
  }
  return !by_shape ? products : hours < 4 ? 0 : products - left_sum * right_sum / hours;
}

/// For each working day, how far it lies on the way from the same weekday (0) to the Sundays (1) around it.
class SundayLikeness {
 public:
  /// The weather may move a day's mean more than the week does, and then its shape tells more.
  SundayLikeness(const Profiles& profiles, bool by_shape) {
    Profile mondays_way{};
    int fridays = 0, fridays_like_mondays = 0;
    for (const auto& [day, profile] : profiles) {
      const auto weekday = weekday_of(day);
      if (weekday > 4) continue;
      const Profile usual = usual_profile(profiles, day, {-3, -2, -1, 1, 2, 3}), moved = profile - usual;
      Profile way = usual_profile(profiles, day + (6 - weekday) * kDay, {-3, -2, -1, 0, 1, 2}) - usual;
      if (weekday == 0) mondays_way = way;
      if (weekday == 4) {
        ++fridays;
        fridays_like_mondays += inner_product(way, mondays_way, by_shape) > 0 ? 1 : 0;
      }
      // An hour that the day lacks is no part of its way.
      for (int hour = 0; hour < kHours; ++hour) way[hour] += 0 * moved[hour];
      if (const double length = inner_product(way, way, by_shape); length > 1e-9)
        days[day] = inner_product(moved, way, by_shape) / length;
    }
    // On a smooth trend, Sundays differ from Mondays one way and from Fridays the other.
    if (4 * fridays_like_mondays < 3 * fridays) return;
    std::vector<double> sizes;
    sizes.reserve(days.size());
    for (const auto& [day, likeness] : days) sizes.push_back(std::abs(likeness));
    // A deviation that the holidays themselves do not swell.
    if (2 * days.size() > profiles.size()) noise = 1.48 * quantile_of(sizes, 0.5);
  }

  std::map<Time, double> days;
  double noise = INFINITY;
};

/// What it takes to believe in a rule: so many years, and a mean likeness of so many standard errors.
struct Proof {
  size_t years;
  double standard_errors;
};

/// Takes the days of a rule that it accepts out of `likeness`, so that they prove no second rule.
bool accept(const YearlyDate& rule, Proof proof, int last_year, SundayLikeness& likeness) {
  std::vector<Time> days;
  std::vector<double> seen;
  for (int year = std::max(1, last_year - kYearsJudged); year <= last_year; ++year) {
    const auto found = likeness.days.find(rule.in_year(year));
    if (found == likeness.days.end()) continue;
    days.push_back(found->first);
    // One outage should not outweigh the other years.
    seen.push_back(std::clamp(found->second, 0.0, 1.3));
  }
  if (seen.size() < proof.years) return false;
  const double least = std::max(0.55, proof.standard_errors * likeness.noise / std::sqrt(seen.size()));
  if (mean_of(seen) < least || quantile_of(seen, 0.1) < 0.4) return false;
  for (const Time day : days) likeness.days.erase(day);
  return true;
}

}  // namespace

std::vector<Time> find_holidays(const TrainingPart& training, const Column& column, const InputColumn& target,
                                std::vector<std::string>& notes) {
  const Step step = training.grid.step;
  if (step.unit != Step::Unit::millisecond || step.count > kDay ||
      training.longest() * step.count < 365 * kDay)
    return {};
  const Profiles profiles =
      daily_profiles(training, number_values(training.table, column, training.grid, target).values);
  SundayLikeness likeness = std::ranges::min(
      {SundayLikeness(profiles, false), SundayLikeness(profiles, true)}, {}, &SundayLikeness::noise);
  constexpr double kMostNoise = 0.35;
  if (likeness.noise > kMostNoise) return {};

  const int last_year = date_of(profiles.rbegin()->first).year;
  std::set<Time> days;
  std::vector<std::string> names;
  for (const auto& [rules, proof] :
       {std::pair(common_holidays(), Proof{1, 3}), {all_yearly_dates(), {2, 5}}}) {
    for (const YearlyDate& rule : rules) {
      if (!accept(rule, proof, last_year, likeness)) continue;
      if (!std::ranges::contains(names, rule.words())) names.push_back(rule.words());
      for (int year = std::max(1, last_year - kYearsListed); year <= std::min(9998, last_year + kYearsListed);
           ++year)
        days.insert(rule.in_year(year));
    }
  }
  if (!names.empty()) {
    notes.push_back(
        fmt::format("These days look like Sundays in '{}', so the calendar has them as holidays: {}. "
                    "--holidays takes a list of your own, or 'none'.",
                    target.source, fmt::join(names, ", ")));
  }
  return {days.begin(), days.end()};
}

}  // namespace tidegate::detail
