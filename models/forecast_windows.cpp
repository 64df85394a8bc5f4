#include <tidegate/models/forecast_windows.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>

namespace tidegate {
namespace {

/// Takes a batch of the model's outputs to the targets' own units, within what is physically possible.
class Unscaler {
 public:
  Unscaler(const Model& model, const Dataset& data, const ModelOutput& output)
      : model_(model),
        data_(data),
        output_(output),
        targets_(data.schema.target_count()),
        cells_(data.horizon * targets_),
        negative_rows_(targets_),
        season_parts_(data.horizon) {
    for (size_t cell = 0; cell < data.observed.size(); ++cell) {
      if (data.observed[cell] < 0) negative_rows_[cell % targets_].push_back(cell / targets_);
    }
    window_.values = window_.unit_below = window_.unit_above = std::vector<double>(cells_);
    for (const double level : model.calibration.levels)
      window_.bands.push_back({level, window_.values, window_.values});
  }

  void read(const Program& program) {
    for (const auto& [tensor, to] :
         {std::pair(output_.forecast, &values_), {output_.below, &below_}, {output_.above, &above_}}) {
      if (!tensor) continue;
      to->resize(tensor.count());
      program.read(tensor, *to);
    }
  }

  const WindowForecast& window(size_t batch_row, int32_t origin) {
    window_.series = &data_.series_of(origin);
    window_.origin = origin;
    window_.first_row = origin + data_.gap + 1;
    window_.actual = std::span(data_.observed).subspan(window_.first_row * targets_, cells_);
    for (int step = 0; !window_.bands.empty() && step < data_.horizon; ++step) {
      season_parts_[step] = season_part(data_, window_.first_row + step, model_.settings().season,
                                        model_.calibration.targets[0].by_season.size());
    }
    for (size_t target = 0; target < targets_; ++target) {
      const Limits limits = limits_at(origin, target);
      unscale(batch_row * cells_, target, limits);
      if (!window_.bands.empty()) add_bands(target, limits);
    }
    return window_;
  }

 private:
  Limits limits_at(int32_t origin, size_t target) const {
    Limits limits = model_.schema().columns[target].limits;
    const auto next = std::ranges::upper_bound(negative_rows_[target], origin - model_.settings().lookback);
    const bool none_in_window = next == negative_rows_[target].end() || *next > origin;
    if (model_.settings().floor_at_zero && window_.series->targets[target].never_negative && none_in_window) {
      limits.low = std::clamp(0.0, limits.low, limits.high);
    }
    return limits;
  }

  void unscale(size_t first, size_t target, Limits limits) {
    const Scale& scale = window_.series->targets[target];
    for (size_t cell = target; cell < cells_; cell += targets_) {
      const double value = values_[first + cell] * scale.scale + scale.offset;
      window_.values[cell] = std::clamp(value, limits.low, limits.high);
      window_.unit_below[cell] = below_.empty() ? scale.deviation : below_[first + cell] * scale.scale;
      window_.unit_above[cell] = above_.empty() ? scale.deviation : above_[first + cell] * scale.scale;
      if (std::isfinite(value + window_.unit_below[cell] + window_.unit_above[cell])) continue;
      throw InputError(
          fmt::format("{}: the values up to {} are too far from the training data's to forecast from. Check "
                      "their units, or mark them with --limits or --missing.",
                      data_.source, data_.time_text(window_.origin)));
    }
  }

  void add_bands(size_t target, Limits limits) {
    const Calibration::Target& factors = model_.calibration.targets[target];
    const auto own = factors.by_series.find(window_.series->name);
    const double of_series = own != factors.by_series.end() ? own->second : 1;
    const double* of_step = factors.by_step.data();
    for (Band& band : window_.bands) {
      for (size_t step = 0, cell = target; cell < cells_; ++step, cell += targets_) {
        const double factor = of_series * factors.by_season[season_parts_[step]] * *of_step++;
        band.low[cell] = std::max(limits.low, window_.values[cell] - factor * window_.unit_below[cell]);
        band.high[cell] = std::min(limits.high, window_.values[cell] + factor * window_.unit_above[cell]);
      }
    }
  }

  const Model& model_;
  const Dataset& data_;
  const ModelOutput& output_;
  size_t targets_, cells_;
  std::vector<std::vector<int32_t>> negative_rows_;
  std::vector<int> season_parts_;
  std::vector<float> values_, below_, above_;
  WindowForecast window_;
};

}  // namespace

void forecast_windows(const Model& model, const Tables& tables, std::span<const int32_t> origins,
                      const kernels::BackendPtr& backend, const ForecastVisitor& visit) {
  if (origins.empty()) return;
  const Batches batches(tables, model, inference_batch(*backend), origins.size());
  const ModelOutput output = model.forecast(batches.window());
  ProgramOptions options{.outputs = {output.forecast}};
  if (output.below) options.outputs.insert(options.outputs.end(), {output.below, output.above});
  Program program(place(model.parameters().trainable(), backend), options);
  Unscaler unscaler(model, *tables.data, output);
  batches.start(program, origins);
  for (size_t i = 0; i < origins.size(); ++i) {
    const size_t batch_row = i % batches.batch_size();
    if (batch_row == 0) {
      program.run();
      unscaler.read(program);
    }
    visit(unscaler.window(batch_row, origins[i]));
  }
}

void append(Trace& trace, const WindowForecast& window, const Dataset& data, int target) {
  const InputColumn& column = data.schema.columns[target];
  const double per_unit =
      std::max(1.0, std::pow(10.0, 5 - std::floor(std::log10(window.series->targets[target].deviation))));
  // Adding zero turns a negative zero into a plain one.
  const auto tidy = [&](double value) {
    return std::clamp(std::round(value * per_unit) / per_unit, column.limits.low, column.limits.high) + 0.0;
  };
  trace.series = window.series->name;
  trace.target = column.name;
  trace.bands.resize(window.bands.size());
  for (int step = 0; step < data.horizon; ++step) {
    const int cell = step * data.schema.target_count() + target;
    trace.times.push_back(window.series->time_text(window.first_row + step));
    trace.actual.push_back(window.actual[cell]);
    trace.forecast.push_back(tidy(window.values[cell]));
    for (size_t i = 0; i < window.bands.size(); ++i) {
      trace.bands[i].level = window.bands[i].level;
      trace.bands[i].low.push_back(tidy(window.bands[i].low[cell]));
      trace.bands[i].high.push_back(tidy(window.bands[i].high[cell]));
    }
  }
}

}  // namespace tidegate
