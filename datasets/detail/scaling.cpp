#include <tidegate/datasets/detail/grid_values.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/scaling.hpp>
#include <tidegate/datasets/detail/statistics.hpp>

namespace tidegate::detail {
namespace {

/// Scores add up squares, which must neither overflow nor vanish.
constexpr double kLargestDeviation = 1e140, kSmallestDeviation = 1e-140;

void check_size(double deviation, const InputColumn& input) {
  if (!(deviation <= kLargestDeviation)) {
    refuse(
        "Column '{}' holds numbers too large to scale. Give it in a larger unit, or exclude them with "
        "--limits.",
        input.source);
  }
  if (input.kind == InputColumn::Kind::target && deviation > 0 && deviation < kSmallestDeviation)
    refuse("Column '{}' varies by only {:.1e}, too little to score. Give it in a smaller unit.", input.source,
           deviation);
}

/// Models compute in float32, in units of the deviation. Where a slip or a code such as 9.97e36 makes that
/// far wider than all the other values together, a forecast of those would be rounding noise.
void check_outliers(std::span<const double> values, double deviation, const InputColumn& input) {
  constexpr int kMostOutliers = 3;
  constexpr double kWidestRatio = 1e4, kCode = 1e15;
  // Among mostly zeros, every other value is rare, and they can be of any size.
  const bool is_intermittent = 2 * std::ranges::count(values, 0.0) > std::ssize(values);
  std::vector<double> rest(values.begin(), values.end());
  for (int round = 0; round < kMostOutliers; ++round) {
    const double mean = mean_of(rest);
    const auto [lowest, highest] = std::ranges::minmax(rest);
    const double outlier = highest - mean > mean - lowest ? highest : lowest;
    std::erase(rest, outlier);
    const bool is_rare = !is_intermittent && values.size() - rest.size() <= (values.size() + 30) / 50;
    if (rest.empty() || (!is_rare && std::abs(outlier) < kCode)) return;
    const auto [low, high] = std::ranges::minmax(rest);
    const double width = low < high ? high - low : std::abs(low);
    if (width > 0 && deviation > kWidestRatio * width) {
      refuse(
          "Column '{0}' holds {1}, which drowns its other values, from {2:.15g} to {3:.15g}. Correct it, or "
          "exclude it "
          "with --missing {1} or --limits.",
          input.source, outlier, low, high);
    }
  }
}

}  // namespace

Scaler scaler_named(const std::string& name) {
  if (name == "standard") return Scaler::standard;
  if (name == "minmax") return Scaler::minmax;
  if (name == "robust") return Scaler::robust;
  refuse("The scaler must be standard, minmax or robust, not '{}'.", name);
}

Scale fit_scale(std::vector<double> observed, Scaler scaler, const InputColumn& input) {
  const auto [low, high] = std::ranges::minmax(observed);
  const double deviation = deviation_of(observed);
  check_size(deviation, input);
  if (input.kind == InputColumn::Kind::target) check_outliers(observed, deviation, input);
  Scale fitted{.deviation = deviation > 0 ? deviation : 1, .never_negative = low >= 0};
  if (input.form != InputColumn::Form::value) return fitted;
  double spread = 0;
  if (scaler == Scaler::standard) {
    fitted.offset = mean_of(observed);
  } else if (scaler == Scaler::minmax) {
    fitted.offset = low;
    spread = high - low;
  } else {
    fitted.offset = quantile_of(observed, 0.5);
    spread = quantile_of(observed, 0.75) - quantile_of(observed, 0.25);
  }
  fitted.scale = spread > 0 ? spread : fitted.deviation;
  return fitted;
}

Scale overall_scale(const InputColumn& input) {
  return {input.offset, input.scale, input.deviation, input.never_negative};
}

Scale series_scale(std::span<const double> values, Scaler scaler, const InputColumn& input) {
  std::vector<double> observed = observed_values(values);
  if (observed.empty() || input.form != InputColumn::Form::value) return overall_scale(input);
  // A feature that is constant within each series, such as a shop's size, says how the series differ.
  if (input.kind != InputColumn::Kind::target && deviation_of(observed) == 0) return overall_scale(input);
  return fit_scale(std::move(observed), scaler, input);
}

int rows_for_a_scale(Step step) {
  const std::vector<int> seasons = step.seasons();
  return std::clamp(seasons.empty() ? 0 : seasons[0], 8, 96);
}

}  // namespace tidegate::detail
