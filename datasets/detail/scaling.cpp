#include <tidegate/datasets/detail/grid_values.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/scaling.hpp>
#include <tidegate/datasets/detail/statistics.hpp>

namespace tidegate::detail {

Scaler scaler_named(const std::string& name) {
  if (name == "standard") return Scaler::standard;
  if (name == "minmax") return Scaler::minmax;
  if (name == "robust") return Scaler::robust;
  refuse("The scaler must be standard, minmax or robust, not '{}'.", name);
}

Scale fit_scale(std::vector<double> observed, Scaler scaler, const InputColumn& input) {
  const auto [low, high] = std::ranges::minmax(observed);
  const double deviation = deviation_of(observed);
  if (!std::isfinite(deviation))
    refuse("Column '{}' holds numbers too large to scale. Exclude them with --limits.", input.source);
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
