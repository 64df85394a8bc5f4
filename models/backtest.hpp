#pragma once

#include <tidegate/models/fit.hpp>

namespace tidegate {

struct BacktestOptions {
  /// The first time to be forecast; by default the first after those that the model was trained on.
  std::string from;
  /// Steps from one origin to the next.
  int stride = 1;
  /// Steps after which the model's recipe is fitted afresh on all earlier rows; 0 for never.
  int refit_every = 0;
  /// Whether to keep every forecast, as `Backtest::csv`.
  bool keep_forecasts = false;
};

struct Backtest {
  /// The baselines are fitted on the rows before the first time. Where those are too few, only naive is
  /// there.
  Scoreboard scores;
  Report::Part span;
  /// [series,]origin,time,step,target,actual,forecast,lo80,hi80,...
  std::string csv;
  std::vector<std::string> notes;
};

/// Forecasts from past origins, each as `predict` would have from the table cut there. Of `compute`, only the
/// device and the threads count.
Backtest backtest(const Model& model, const Table& table, const BacktestOptions& options = {},
                  const Settings& compute = {}, const FitObserver& observer = {});

}  // namespace tidegate
