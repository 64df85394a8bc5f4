#include <tidegate/models/intervals/calibrate.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <utility>

#include <tidegate/models/forecast_windows.hpp>

namespace tidegate {
namespace {

/// More residuals than these hardly move a quantile.
constexpr size_t kMostResiduals = 2'000'000;
constexpr int kMostSeasonParts = 96;
/// A factor found on few rows is drawn toward 1, as if this many more rows had said so.
constexpr double kPriorRows = 8;
/// With fewer residuals at a step, all steps share their quantiles.
constexpr size_t kEnoughForAStep = 100;
/// A part of the season whose errors are below this share of the worst part's, such as a solar night, is
/// covered by any band, and must not count toward the level.
constexpr double kQuietShare = 0.05;

/// The size of one error, divided by each factor as that is found.
struct Residual {
  float size;
  int32_t row, step, season_part, series;
  /// Which half of its series' validation part the row lies in.
  int32_t half;
};

using Residuals = std::vector<Residual>;

double quantile(std::vector<float>& sizes, double share) {
  if (sizes.empty()) return 0;
  const auto rank =
      sizes.begin() + std::clamp<Index>(std::ceil(share * std::ssize(sizes)), 1, std::ssize(sizes)) - 1;
  std::ranges::nth_element(sizes, rank);
  return *rank;
}

/// The residuals that have one step, part of the season or series in common.
struct Group {
  std::vector<float> sizes;
  /// Overlapping windows see a row many times, but it is one piece of evidence.
  double rows = 0;
  int32_t last_row = -1;

  /// Where most errors are next to zero, as with intermittent demand, ratios of quantiles would be wild.
  double typical() {
    const double mean = std::reduce(sizes.begin(), sizes.end(), 0.0) / std::max<double>(1, std::ssize(sizes));
    return std::max(quantile(sizes, 0.8), mean);
  }

  /// The conformal bound. Errors `ahead` steps ahead are alike for that many rows, so they count for less.
  /// Past the highest level that so few can vouch for, it follows an exponential tail.
  double bound(double level, int ahead) {
    const double count = std::max(1.0, rows / ahead), share = level / 100;
    const double highest = count / (count + 1), ranked = quantile(sizes, share / highest);
    if (share <= highest) return ranked;
    return std::max(ranked, quantile(sizes, highest) * std::log(1 - share) / std::log(1 - highest));
  }
};

/// By the given member, or with none, as one group. The residuals are in order of their rows.
std::vector<Group> grouped(const Residuals& residuals, int32_t Residual::* key = nullptr, size_t count = 1) {
  std::vector<Group> groups(count);
  for (const Residual& residual : residuals) {
    Group& group = groups[key != nullptr ? residual.*key : 0];
    group.sizes.push_back(residual.size);
    group.rows += std::exchange(group.last_row, residual.row) != residual.row;
  }
  return groups;
}

/// Each group's typical size against that of all.
std::vector<double> find_factors(const Residuals& residuals, int32_t Residual::* key, size_t count) {
  const double overall = grouped(residuals)[0].typical();
  std::vector<double> factors;
  for (Group& group : grouped(residuals, key, count)) {
    factors.push_back(
        overall > 0 ? (group.rows * group.typical() / overall + kPriorRows) / (group.rows + kPriorRows) : 1);
  }
  return factors;
}

std::array<std::vector<double>, 2> factors_of_halves(const Residuals& residuals, int32_t Residual::* key,
                                                     size_t count) {
  std::array<std::vector<double>, 2> of_half;
  for (const int half : {0, 1}) {
    Residuals own;
    std::ranges::copy_if(residuals, std::back_inserter(own),
                         [&](const Residual& residual) { return residual.half == half; });
    of_half[half] = find_factors(own, key, count);
  }
  return of_half;
}

/// Whether both halves of the validation part find errors large in the same parts of the season. Otherwise
/// the pattern is chance, and would blow bands up at random.
bool has_seasonal_errors(const Residuals& residuals, size_t parts) {
  const auto [first, second] = factors_of_halves(residuals, &Residual::season_part, parts);
  const auto covariance = [&](const std::vector<double>& x, const std::vector<double>& y) {
    return std::transform_reduce(x.begin(), x.end(), y.begin(), 0.0) -
           std::reduce(x.begin(), x.end()) * std::reduce(y.begin(), y.end()) / static_cast<double>(parts);
  };
  return covariance(first, second) > 0.4 * std::sqrt(covariance(first, first) * covariance(second, second));
}

/// Returns the factors, and divides each half of the residuals by those of the other half: factors flatter
/// the residuals that they were found on, and the bands would come out too narrow.
std::vector<double> take_factors(Residuals& residuals, int32_t Residual::* key, size_t count) {
  std::vector<double> factors = find_factors(residuals, key, count);
  const auto of_half = factors_of_halves(residuals, key, count);
  for (Residual& residual : residuals)
    residual.size /= static_cast<float>(of_half[1 - residual.half][residual.*key]);
  return factors;
}

std::vector<bool> quiet_parts(const Residuals& residuals, size_t parts) {
  std::vector<double> typical;
  for (Group& group : grouped(residuals, &Residual::season_part, parts)) typical.push_back(group.typical());
  std::vector<bool> quiet(parts);
  const double threshold = kQuietShare * std::ranges::max(typical);
  for (size_t part = 0; part < parts; ++part) quiet[part] = typical[part] < threshold;
  return quiet;
}

Calibration::Target calibrate_target(Residuals residuals, const Dataset& data,
                                     const std::vector<double>& levels, int parts) {
  std::ranges::sort(residuals, {}, &Residual::row);
  const std::vector<bool> quiet = quiet_parts(residuals, parts);
  const std::vector<double> step_factors = take_factors(residuals, &Residual::step, data.horizon);
  Calibration::Target target{.by_season = std::vector<double>(parts, 1)};
  if (has_seasonal_errors(residuals, parts)) {
    target.by_season = take_factors(residuals, &Residual::season_part, parts);
    std::erase_if(residuals, [&](const Residual& residual) { return quiet[residual.season_part]; });
  }
  if (data.series.size() > 1) {
    const std::vector<double> factors = take_factors(residuals, &Residual::series, data.series.size());
    for (size_t i = 0; i < factors.size(); ++i) target.by_series[data.series[i].name] = factors[i];
  }
  std::vector<Group> steps = grouped(residuals, &Residual::step, data.horizon);
  Group all = std::move(grouped(residuals)[0]);
  for (const double level : levels) {
    for (int step = 0; step < data.horizon; ++step) {
      const bool enough = steps[step].sizes.size() >= kEnoughForAStep;
      target.by_step.push_back(step_factors[step] *
                               (enough ? steps[step] : all).bound(level, data.gap + step + 1));
    }
  }
  return target;
}

}  // namespace

Calibration calibrate(const Model& model, const Tables& tables, const std::vector<int32_t>& origins,
                      const kernels::BackendPtr& backend) {
  const Dataset& data = *tables.data;
  const int targets = data.schema.target_count(), season = model.settings().season;
  // Rows without dates may start anywhere in the season in a later file.
  const int parts = data.schema.step.has_calendar() ? std::min(season, kMostSeasonParts) : 1;
  std::vector<Residuals> residuals(targets);
  const std::vector<int32_t> sample =
      sample_origins(origins, kMostResiduals / (size_t{1} * data.horizon * targets) + kEnoughForAStep);
  forecast_windows(model, tables, sample, backend, [&](const WindowForecast& window) {
    const RowRange part_of_series = window.series->split.validation;
    for (int step = 0; step < data.horizon; ++step) {
      const int row = window.first_row + step;
      const int part = season_part(*window.series, row, season, parts);
      for (int target = 0, cell = step * targets; target < targets; ++target, ++cell) {
        const double error = window.actual[cell] - window.values[cell];
        const double size = error < 0 ? -error / window.unit_below[cell] : error / window.unit_above[cell];
        if (!std::isfinite(static_cast<float>(size))) continue;
        residuals[target].push_back({static_cast<float>(size), row, step, part,
                                     static_cast<int32_t>(window.series - data.series.data()),
                                     row >= part_of_series.begin + part_of_series.size() / 2});
      }
    }
  });

  const std::set<double> levels(model.settings().levels.begin(), model.settings().levels.end());
  Calibration calibration{{levels.begin(), levels.end()}};
  for (Residuals& of_target : residuals) {
    calibration.targets.push_back(calibrate_target(std::move(of_target), data, calibration.levels, parts));
  }
  return calibration;
}

}  // namespace tidegate
