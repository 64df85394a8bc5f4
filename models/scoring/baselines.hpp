#pragma once

#include <tidegate/models/scoring/scores.hpp>

namespace tidegate {

/// Fits "naive", "seasonal_naive" or "ridge", as the settings name. Where the lookback is auto, it is chosen
/// on the validation part: for seasonal naive it is the season.
Model fit_baseline(Settings settings, const Tables& tables, const kernels::BackendPtr& backend);

/// The three baselines at full strength, whatever the model beside them.
struct Baselines {
  struct Entry {
    Model model;
    double seconds;
  };

  Baselines(const Settings& settings, const Tables& tables, const kernels::BackendPtr& backend);

  std::vector<Entry> entries;
  /// The season that validated best, which MASE uses.
  int season = 1;
};

/// A model's scores beside the baselines', on the same windows.
struct Scoreboard {
  struct Entry {
    std::string name;
    int lookback;
    Scores scores;
  };

  Entry model;
  std::vector<Entry> baselines;

  const Entry& best_baseline() const;
  bool beats_baselines() const;
  /// One sentence.
  std::string verdict() const;
};

Scoreboard score_beside(const Model& model, const Baselines& baselines, const Tables& tables,
                        std::span<const int32_t> origins, const kernels::BackendPtr& backend);

}  // namespace tidegate
