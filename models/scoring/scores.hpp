#pragma once

#include <tidegate/models/forecast_windows.hpp>

namespace tidegate {

/// Errors pooled over every observed label of some windows. One that is undefined is NaN.
struct Errors {
  long labels = 0;
  double mae = 0, rmse = 0;
  /// In percent. MAPE leaves out the labels that are zero.
  double mape = 0, smape = 0;
  long zero_labels = 0;
  double mase = 0, r2 = 0;
  /// In deviations of the training part.
  double scaled_mse = 0, scaled_mae = 0;
  /// As a share of the upper limit.
  double mae_of_limit = 0, rmse_of_limit = 0;
};

struct Scores : Errors {
  std::vector<Errors> per_step, per_target;
  /// Empty for a plain file.
  std::map<std::string, Errors> per_series;
  /// By level, the share of labels inside the interval.
  std::map<double, double> coverage;

  /// Several targets or series can only be pooled on their own scales.
  bool is_scaled() const { return per_target.size() > 1 || per_series.size() > 1; }
  double judged_mae(const Errors& of) const { return is_scaled() ? of.scaled_mae : of.mae; }
  double judged_mae() const { return judged_mae(*this); }
  double judged_rmse() const { return is_scaled() ? std::sqrt(scaled_mse) : rmse; }
};

/// Pools the errors of forecasts as they come.
class Scorer {
 public:
  /// Deviations come from `training`, and so does the error that MASE is relative to: that of repeating the
  /// value of `season` steps before, in the training part.
  Scorer(const Dataset& training, int season);

  void add(const WindowForecast& window);
  Scores scores() const;

 private:
  struct Yardstick {
    double deviation, seasonal_error;
  };

  /// Sums over the labels of one target.
  struct Sums {
    double count = 0, zeros = 0, absolute = 0, squared = 0, relative = 0, symmetric = 0;
    double scaled = 0, scaled_squared = 0, seasonal = 0, seasonal_count = 0, centred = 0, centred_squared = 0;

    Sums& operator+=(const Sums& other);
  };

  struct OfSeries {
    std::vector<Yardstick> yardsticks;
    std::vector<Sums> sums;
  };

  /// Of one Sums for each target.
  Errors pool(std::span<const Sums> targets, size_t first_target = 0) const;

  std::vector<InputColumn> targets_;
  std::map<std::string, OfSeries> series_;
  /// [horizon, targets]
  std::vector<Sums> steps_;
  std::map<double, double> covered_;
};

Scores score(const Model& model, const Tables& tables, std::span<const int32_t> origins, int season,
             const kernels::BackendPtr& backend);

}  // namespace tidegate
