#pragma once

#include <tidegate/models/forecast_windows.hpp>

namespace tidegate {

/// A model recorded for one batch of windows, and the way from its outputs to forecasts with intervals. Once
/// made, it allocates nothing. It refers to the model, and serves one thread at a time.
class Forecaster {
 public:
  /// Whether a target was observed below zero in the window.
  using HasNegative = std::function<bool(size_t target)>;

  Forecaster(const Model& model, const Window& window, const kernels::BackendPtr& backend);

  const Model& model() const { return model_; }
  /// For writing the windows' inputs.
  Program& program() { return program_; }
  void run();

  /// With room for what `unscale` writes.
  WindowForecast blank_window() const;
  /// Takes one row of the last run to the targets' own units, within what is physically possible. The window
  /// must have its series and rows. `source` names the data in errors.
  void unscale(size_t batch_row, const HasNegative& has_negative, std::string_view source,
               WindowForecast& window);

 private:
  bool unscale_target(size_t first, size_t target, Limits limits, WindowForecast& window) const;
  void add_bands(size_t target, Limits limits, WindowForecast& window) const;

  const Model& model_;
  ModelOutput output_;
  Program program_;
  size_t targets_, cells_;
  std::vector<int> season_parts_;
  std::vector<float> values_, below_, above_;
};

/// The inputs of one window, to be written before each run.
Window placeholders_for(const Model& model);

/// Forecaster::unscale for the windows of a dataset. It refers to both.
class DatasetUnscaler {
 public:
  DatasetUnscaler(Forecaster& forecaster, const Dataset& data);

  /// Valid until the next call.
  const WindowForecast& window(size_t batch_row, int32_t origin);

 private:
  Forecaster& forecaster_;
  const Dataset& data_;
  /// For each target, the rows in which it was observed below zero.
  std::vector<std::vector<int32_t>> negative_rows_;
  WindowForecast window_;
};

/// Takes from a target's forecasts the digits that are only float32's rounding.
class Rounding {
 public:
  Rounding(const Scale& scale, Limits limits);
  double operator()(double value) const;

 private:
  /// The value of a target that was constant, which keeps all its digits; otherwise NaN.
  double constant_;
  double per_unit_;
  Limits limits_;
};

}  // namespace tidegate
