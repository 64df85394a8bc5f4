#include <tidegate/datasets/detail/season.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace tidegate::detail {
namespace {

constexpr size_t kSearchedValues = 6000;

/// Without the centred mean of one period, which holds the trend and any slower cycle. NaN at the ends.
std::vector<double> detrended(std::span<const double> values, int period) {
  std::vector<double> rest(values.size(), NAN);
  double sum = 0;
  int count = 0;
  for (int last = 0; last < std::ssize(values); ++last) {
    if (!std::isnan(values[last])) {
      sum += values[last];
      ++count;
    }
    if (last + 1 < period) continue;
    const int middle = last - period / 2;
    if (count > 0) rest[middle] = values[middle] - sum / count;
    if (const double leaving = values[last + 1 - period]; !std::isnan(leaving)) {
      sum -= leaving;
      --count;
    }
  }
  return rest;
}

double autocorrelation(std::span<const double> values, int lag) {
  double products = 0;
  double squares = 0;
  for (size_t i = lag; i < values.size(); ++i) {
    const double now = values[i];
    const double before = values[i - lag];
    if (std::isnan(now + before)) continue;
    products += now * before;
    squares += (now * now + before * before) / 2;
  }
  return squares > 0 ? products / squares : 0;
}

struct Evidence {
  Season season;
  /// A series that is merely smooth, or has half the period, is as alike after half a period.
  double strength = 0;
};

Evidence evidence_for(std::span<const double> values, int period) {
  const std::vector<double> rest = detrended(values, period);
  const double correlation = autocorrelation(rest, period);
  return {{period, correlation}, correlation - std::max(0.0, autocorrelation(rest, period / 2))};
}

/// Few cycles or values agree by chance, and the more easily the more periods are tried.
bool convinces(const Evidence& evidence, size_t values, double caution) {
  const double cycles = static_cast<double>(values) / evidence.season.steps;
  if (cycles < 2.5) return false;
  const double pairs = (cycles - 2) * evidence.season.steps;
  return evidence.strength > std::max(0.1 + caution / std::sqrt(cycles), 3 / std::sqrt(pairs));
}

/// Multiples of a period repeat as well as it does, so this is the first peak that is nearly the highest.
Season search(std::span<const double> values) {
  std::vector<Evidence> found;
  double strongest = 0;
  for (int period = 2; period <= std::min<int>(kLongestSearchedSeason, std::ssize(values) / 3); ++period) {
    const Evidence evidence = evidence_for(values, period);
    if (!convinces(evidence, values.size(), 1.2)) continue;
    found.push_back(evidence);
    strongest = std::max(strongest, evidence.strength);
  }
  Evidence best;
  for (const Evidence& evidence : found) {
    if (best.season.steps > 0 && 2 * evidence.season.steps >= 3 * best.season.steps) break;
    if (evidence.strength > std::max(best.strength, 0.7 * strongest)) best = evidence;
  }
  return best.season;
}

}  // namespace

Season find_season(std::span<const double> values, std::span<const int> calendar_seasons) {
  for (const int period : calendar_seasons) {
    const Evidence evidence = evidence_for(values, period);
    if (convinces(evidence, values.size(), 0.5)) return evidence.season;
  }
  return search(values.last(std::min(values.size(), kSearchedValues)));
}

std::vector<int> find_own_seasons(std::span<const double> values) {
  const int first = find_season(values, {}).steps;
  if (first == 0) return {};
  values = values.last(std::min(values.size(), kSearchedValues + first));
  std::vector<double> changes(values.size() - first);
  std::ranges::transform(values.subspan(first), values, changes.begin(), std::minus());
  const int second = find_season(changes, {}).steps;
  return second > first && second % first == 0 ? std::vector{first, second} : std::vector{first};
}

}  // namespace tidegate::detail
