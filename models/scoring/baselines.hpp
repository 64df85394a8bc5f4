#pragma once

#include <tidegate/models/scoring/scores.hpp>

namespace tidegate {

/// Fits "naive", "seasonal_naive" or "ridge", as the settings name. Seasonal naive's lookback is the season
/// that validates best, and ridge's is chosen likewise where it is auto.
Model fit_baseline(Settings settings, const Tables& tables, const kernels::BackendPtr& backend);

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

/// The three baselines at full strength, whatever the model beside them.
struct Baselines {
  struct Entry {
    Model model;
    double seconds;
  };

  Baselines(const Settings& settings, Tables prepared, const kernels::BackendPtr& backend);

  const Model& model(const std::string& name) const;
  /// Scores a model, which may have another preparation of the same table, and the baselines on its origins.
  Scoreboard score_beside(const Model& model, const Tables& of_model, const std::vector<int32_t>& origins,
                          const kernels::BackendPtr& backend) const;

  Tables tables;
  std::vector<Entry> entries;
  /// The season that validated best, which MASE uses.
  int season = 1;
};

}  // namespace tidegate
