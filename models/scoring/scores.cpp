#include <tidegate/models/scoring/scores.hpp>

#include <cmath>

#include <tidegate/models/forecast.hpp>

namespace tidegate {
namespace {

/// The sums over one target at one step.
struct Sums {
  void add(double forecast, double actual, double centre) {
    const double error = std::abs(forecast - actual);
    ++count;
    absolute += error;
    squared += error * error;
    actual == 0 ? ++zeros : relative += error / std::abs(actual);
    if (error > 0) symmetric += 2 * error / (std::abs(forecast) + std::abs(actual));
    centred += actual - centre;
    centred_squared += (actual - centre) * (actual - centre);
  }

  double count = 0, zeros = 0, absolute = 0, squared = 0, relative = 0, symmetric = 0, centred = 0,
         centred_squared = 0;
};

/// What a target's errors are measured against.
struct Yardsticks {
  double deviation, seasonal_error, limit;
};

double seasonal_error(const Dataset& data, int target, int season) {
  const size_t targets = data.schema.target_count();
  double total = 0, count = 0;
  for (int row = season; row < data.split.train.end; ++row) {
    const double change =
        data.observed[row * targets + target] - data.observed[(row - season) * targets + target];
    if (std::isnan(change)) continue;
    total += std::abs(change);
    ++count;
  }
  return total > 0 ? total / count : NAN;
}

/// Pools the steps [first_step, end_step) of the targets [first_target, end_target).
Errors pool(const std::vector<Sums>& sums, const std::vector<Yardsticks>& yardsticks, size_t first_step,
            size_t end_step, size_t first_target, size_t end_target) {
  Errors total;
  double variation = 0;
  for (size_t target = first_target; target < end_target; ++target) {
    const auto [deviation, seasonal, limit] = yardsticks[target];
    double count = 0, centred = 0;
    for (size_t step = first_step; step < end_step; ++step) {
      const Sums& cell = sums[step * yardsticks.size() + target];
      count += cell.count;
      centred += cell.centred;
      variation += cell.centred_squared;
      total.zero_labels += cell.zeros;
      total.mae += cell.absolute;
      total.rmse += cell.squared;
      total.mape += 100 * cell.relative;
      total.smape += 100 * cell.symmetric;
      total.mase += cell.absolute / seasonal;
      total.scaled_mae += cell.absolute / deviation;
      total.scaled_mse += cell.squared / (deviation * deviation);
      total.mae_of_limit += cell.absolute / limit;
      total.rmse_of_limit += cell.squared / (limit * limit);
    }
    total.labels += count;
    if (count > 0) variation -= centred * centred / count;
  }
  total.r2 = variation > 0 ? 1 - total.rmse / variation : NAN;
  total.mape /= static_cast<double>(total.labels - total.zero_labels);
  for (double* mean : {&total.mae, &total.rmse, &total.smape, &total.mase, &total.scaled_mae,
                       &total.scaled_mse, &total.mae_of_limit, &total.rmse_of_limit}) {
    *mean /= static_cast<double>(total.labels);
  }
  total.rmse = std::sqrt(total.rmse);
  total.rmse_of_limit = std::sqrt(total.rmse_of_limit);
  return total;
}

}  // namespace

Scores score(const Model& model, const Tables& tables, std::span<const int32_t> origins, int season,
             const kernels::BackendPtr& backend) {
  const Dataset& data = *tables.data;
  const std::vector<InputColumn>& columns = data.schema.columns;
  const size_t targets = data.schema.target_count(), horizon = model.settings().horizon;
  std::vector<Sums> sums(horizon * targets);
  forecast_windows(model, tables, origins, backend, [&](int32_t origin, std::span<const double> forecast) {
    const double* actual = &data.observed[(origin + 1) * targets];
    for (size_t i = 0; i < sums.size(); ++i) {
      if (!std::isnan(actual[i])) sums[i].add(forecast[i], actual[i], columns[i % targets].offset);
    }
  });

  std::vector<Yardsticks> yardsticks;
  for (size_t target = 0; target < targets; ++target) {
    const double limit = columns[target].limits.high;
    yardsticks.push_back({columns[target].deviation, seasonal_error(data, target, season),
                          std::isfinite(limit) && limit > 0 ? limit : NAN});
  }
  Scores scores{pool(sums, yardsticks, 0, horizon, 0, targets)};
  for (size_t step = 0; step < horizon; ++step)
    scores.per_step.push_back(pool(sums, yardsticks, step, step + 1, 0, targets));
  for (size_t target = 0; target < targets; ++target) {
    scores.per_target.push_back(pool(sums, yardsticks, 0, horizon, target, target + 1));
  }
  return scores;
}

}  // namespace tidegate
