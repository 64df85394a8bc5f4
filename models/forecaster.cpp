#include <tidegate/models/forecaster.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>

namespace tidegate {
namespace {

ProgramOptions options_for(const ModelOutput& output) {
  if (!output.below) return {.outputs = {output.forecast}};
  return {.outputs = {output.forecast, output.below, output.above}};
}

}  // namespace

Forecaster::Forecaster(const Model& model, const Window& window, const kernels::BackendPtr& backend)
    : model_(model),
      output_(model.forecast(window)),
      program_(place(model.parameters().trainable(), backend), options_for(output_)),
      targets_(model.schema().target_count()),
      cells_(model.settings().horizon * targets_),
      season_parts_(model.settings().horizon),
      values_(output_.forecast.count()),
      below_(output_.below ? values_.size() : 0),
      above_(below_) {}

void Forecaster::run() {
  program_.run();
  program_.read(output_.forecast, values_);
  if (!output_.below) return;
  program_.read(output_.below, below_);
  program_.read(output_.above, above_);
}

WindowForecast Forecaster::blank_window() const {
  WindowForecast window;
  window.values = window.unit_below = window.unit_above = std::vector<double>(cells_);
  for (const double level : model_.calibration.levels)
    window.bands.push_back({level, window.values, window.values});
  return window;
}

void Forecaster::unscale(size_t batch_row, const HasNegative& has_negative, std::string_view source,
                         WindowForecast& window) {
  const Series& series = *window.series;
  for (int step = 0; !window.bands.empty() && step < std::ssize(season_parts_); ++step) {
    season_parts_[step] = season_part(series, window.first_row + step, model_.settings().season,
                                      model_.calibration.targets[0].by_season.size());
  }
  for (size_t target = 0; target < targets_; ++target) {
    Limits limits = model_.schema().columns[target].limits;
    if (model_.settings().floor_at_zero && series.targets[target].never_negative && !has_negative(target))
      limits.low = std::clamp(0.0, limits.low, limits.high);
    if (!unscale_target(batch_row * cells_, target, limits, window)) {
      throw InputError(
          fmt::format("{}: the values up to {} are too far from the training data's to forecast from. Check "
                      "their units, or mark them with --limits or --missing.",
                      source, series.time_text(window.origin)));
    }
    if (!window.bands.empty()) add_bands(target, limits, window);
  }
}

bool Forecaster::unscale_target(size_t first, size_t target, Limits limits, WindowForecast& window) const {
  const Scale& scale = window.series->targets[target];
  for (size_t cell = target; cell < cells_; cell += targets_) {
    const double value = values_[first + cell] * scale.scale + scale.offset;
    window.values[cell] = std::clamp(value, limits.low, limits.high);
    window.unit_below[cell] = below_.empty() ? scale.deviation : below_[first + cell] * scale.scale;
    window.unit_above[cell] = above_.empty() ? scale.deviation : above_[first + cell] * scale.scale;
    if (!std::isfinite(value + window.unit_below[cell] + window.unit_above[cell])) return false;
  }
  return true;
}

void Forecaster::add_bands(size_t target, Limits limits, WindowForecast& window) const {
  const Calibration::Target& factors = model_.calibration.targets[target];
  const auto own = factors.by_series.find(window.series->name);
  const double of_series = own != factors.by_series.end() ? own->second : 1;
  const double* of_step = factors.by_step.data();
  for (Band& band : window.bands) {
    for (size_t step = 0, cell = target; cell < cells_; ++step, cell += targets_) {
      const double factor = of_series * factors.by_season[season_parts_[step]] * *of_step++;
      band.low[cell] = std::max(limits.low, window.values[cell] - factor * window.unit_below[cell]);
      band.high[cell] = std::min(limits.high, window.values[cell] + factor * window.unit_above[cell]);
    }
  }
}

Window placeholders_for(const Model& model) {
  const Columns columns(model.schema());
  const Index steps_ahead = model.settings().gap + model.settings().horizon;
  return {placeholder({1, model.steps_read(), columns.all}),
          columns.known > 0 ? placeholder({1, steps_ahead, columns.known}) : Tensor(),
          placeholder({1, 1, columns.targets})};
}

DatasetUnscaler::DatasetUnscaler(Forecaster& forecaster, const Dataset& data)
    : forecaster_(forecaster),
      data_(data),
      negative_rows_(data.schema.target_count()),
      window_(forecaster.blank_window()) {
  for (size_t cell = 0; cell < data.observed.size(); ++cell) {
    if (data.observed[cell] < 0)
      negative_rows_[cell % negative_rows_.size()].push_back(cell / negative_rows_.size());
  }
}

const WindowForecast& DatasetUnscaler::window(size_t batch_row, int32_t origin) {
  window_.series = &data_.series_of(origin);
  window_.origin = origin;
  window_.first_row = origin + data_.gap + 1;
  window_.actual =
      std::span(data_.observed).subspan(window_.first_row * negative_rows_.size(), window_.values.size());
  const auto has_negative = [this, origin](size_t target) {
    const auto next =
        std::ranges::upper_bound(negative_rows_[target], origin - forecaster_.model().settings().lookback);
    return next != negative_rows_[target].end() && *next <= origin;
  };
  forecaster_.unscale(batch_row, has_negative, data_.source, window_);
  return window_;
}

Rounding::Rounding(const Scale& scale, Limits limits)
    : constant_(scale.deviation == 1 ? scale.offset : NAN), limits_(limits) {
  // A target that was constant has a nominal deviation of 1, which may dwarf it.
  const double unit =
      std::abs(constant_) > 0 ? std::clamp(std::abs(constant_), 1e-290, 1.0) : scale.deviation;
  per_unit_ = std::max(1.0, std::pow(10.0, 5 - std::floor(std::log10(unit))));
}

double Rounding::operator()(double value) const {
  const double rounded =
      std::abs(value - constant_) * per_unit_ < 0.5 ? constant_ : std::round(value * per_unit_) / per_unit_;
  // Adding zero turns a negative zero into a plain one.
  return std::clamp(rounded, limits_.low, limits_.high) + 0.0;
}

}  // namespace tidegate
