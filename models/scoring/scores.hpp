#pragma once

#include <tidegate/models/training/batches.hpp>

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
};

/// Scores the model's forecasts from these origins. MASE is relative to the training part's error in
/// repeating the value of `season` steps before.
Scores score(const Model& model, const Tables& tables, std::span<const int32_t> origins, int season,
             const kernels::BackendPtr& backend);

}  // namespace tidegate
