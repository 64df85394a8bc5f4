#include <tidegate/models/scoring/scores.hpp>

#include <cmath>

namespace tidegate {
namespace {

double seasonal_error(const Dataset& data, RowRange rows, size_t target, int season) {
  const size_t targets = data.schema.target_count();
  double total = 0, count = 0;
  for (int row = rows.begin + season; row < rows.end; ++row) {
    const double change =
        data.observed[row * targets + target] - data.observed[(row - season) * targets + target];
    if (std::isnan(change)) continue;
    total += std::abs(change);
    ++count;
  }
  return total > 0 ? total / count : NAN;
}

}  // namespace

Scorer::Sums& Scorer::Sums::operator+=(const Sums& other) {
  for (const auto sum : {&Sums::count, &Sums::zeros, &Sums::absolute, &Sums::squared, &Sums::relative,
                         &Sums::symmetric, &Sums::scaled, &Sums::scaled_squared, &Sums::seasonal,
                         &Sums::seasonal_count, &Sums::centred, &Sums::centred_squared}) {
    this->*sum += other.*sum;
  }
  return *this;
}

Scorer::Scorer(const Dataset& training, int season)
    : targets_(training.schema.columns.begin(),
               training.schema.columns.begin() + training.schema.target_count()),
      steps_(training.horizon * targets_.size()) {
  for (const Series& series : training.series) {
    for (size_t target = 0; target < targets_.size(); ++target) {
      series_[series.name].yardsticks.push_back(
          {series.targets[target].deviation, seasonal_error(training, series.split.train, target, season)});
    }
  }
}

void Scorer::add(const WindowForecast& window) {
  OfSeries& series = series_[window.series->name];
  series.sums.resize(targets_.size());
  for (size_t target = series.yardsticks.size(); target < targets_.size(); ++target) {
    series.yardsticks.push_back({window.series->targets[target].deviation, NAN});
  }
  for (size_t target = 0; target < targets_.size(); ++target) {
    const auto [deviation, seasonal] = series.yardsticks[target];
    for (size_t cell = target; cell < steps_.size(); cell += targets_.size()) {
      const double forecast = window.values[cell], actual = window.actual[cell];
      if (std::isnan(actual)) continue;
      const double error = std::abs(forecast - actual), centred = actual - targets_[target].offset;
      const Sums label{.count = 1,
                       .zeros = actual == 0 ? 1.0 : 0.0,
                       .absolute = error,
                       .squared = error * error,
                       .relative = actual == 0 ? 0 : error / std::abs(actual),
                       .symmetric = error == 0 ? 0 : 2 * error / (std::abs(forecast) + std::abs(actual)),
                       .scaled = error / deviation,
                       .scaled_squared = error * error / (deviation * deviation),
                       .seasonal = std::isnan(seasonal) ? 0 : error / seasonal,
                       .seasonal_count = std::isnan(seasonal) ? 0.0 : 1.0,
                       .centred = centred,
                       .centred_squared = centred * centred};
      steps_[cell] += label;
      series.sums[target] += label;
    }
  }
  for (const Band& band : window.bands) {
    double& covered = covered_[band.level];
    for (size_t cell = 0; cell < steps_.size(); ++cell)
      covered += window.actual[cell] >= band.low[cell] && window.actual[cell] <= band.high[cell];
  }
}

Errors Scorer::pool(std::span<const Sums> targets, size_t first_target) const {
  Sums all;
  double variation = 0, of_limit = 0, of_limit_squared = 0;
  for (const Sums& sums : targets) {
    all += sums;
    if (sums.count > 0) variation += sums.centred_squared - sums.centred * sums.centred / sums.count;
    const double high = targets_[first_target++].limits.high,
                 limit = std::isfinite(high) && high > 0 ? high : NAN;
    of_limit += sums.absolute / limit;
    of_limit_squared += sums.squared / (limit * limit);
  }
  return {.labels = static_cast<long>(all.count),
          .mae = all.absolute / all.count,
          .rmse = std::sqrt(all.squared / all.count),
          .mape = 100 * all.relative / (all.count - all.zeros),
          .smape = 100 * all.symmetric / all.count,
          .zero_labels = static_cast<long>(all.zeros),
          .mase = all.seasonal / all.seasonal_count,
          .r2 = variation > 0 ? 1 - all.squared / variation : NAN,
          .scaled_mse = all.scaled_squared / all.count,
          .scaled_mae = all.scaled / all.count,
          .mae_of_limit = of_limit / all.count,
          .rmse_of_limit = std::sqrt(of_limit_squared / all.count)};
}

Scores Scorer::scores() const {
  const size_t targets = targets_.size();
  std::vector<Sums> totals(targets);
  for (size_t cell = 0; cell < steps_.size(); ++cell) totals[cell % targets] += steps_[cell];
  Scores scores{pool(totals)};
  for (size_t cell = 0; cell < steps_.size(); cell += targets)
    scores.per_step.push_back(pool({&steps_[cell], targets}));
  for (size_t target = 0; target < targets; ++target)
    scores.per_target.push_back(pool({&totals[target], 1}, target));
  for (const auto& [name, series] : series_) {
    if (!name.empty() && !series.sums.empty()) scores.per_series[name] = pool(series.sums);
  }
  for (const auto& [level, covered] : covered_)
    scores.coverage[level] = covered / static_cast<double>(scores.labels);
  return scores;
}

Scores score(const Model& model, const Tables& tables, std::span<const int32_t> origins, int season,
             const kernels::BackendPtr& backend) {
  Scorer scorer(*tables.data, season);
  forecast_windows(model, tables, origins, backend,
                   [&](const WindowForecast& window) { scorer.add(window); });
  return scorer.scores();
}

}  // namespace tidegate
