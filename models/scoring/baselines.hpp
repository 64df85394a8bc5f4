#pragma once

#include <tidegate/models/scoring/scores.hpp>

namespace tidegate {

/// Fits "naive", "seasonal_naive" or "ridge", as the settings name. Where the lookback is auto, it is chosen
/// on the validation part: for seasonal naive it is the season.
Model fit_baseline(Settings settings, const Tables& tables, const kernels::BackendPtr& backend);

/// The three baselines at full strength, whatever the model beside them, on the test windows.
struct Baselines {
  struct Entry {
    std::string name;
    Model model;
    Scores test;
    double seconds;
  };

  Baselines(const Settings& settings, const Tables& tables, const kernels::BackendPtr& backend);

  /// By the scaled test MAE.
  const Entry& best() const;

  std::vector<Entry> entries;
  /// The season that validated best, which MASE uses.
  int season = 1;
};

}  // namespace tidegate
