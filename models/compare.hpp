#pragma once

#include <tidegate/models/fit.hpp>
#include <tidegate/models/settings/variants.hpp>

namespace tidegate {

/// A model or baseline on the test windows, as a mean over seeds.
struct Contender {
  std::string name;
  int runs = 0;
  double mae = 0, rmse = 0;
  /// The sample deviation over seeds; NaN with one.
  double mae_spread = 0;
  /// What to choose a model by, if its test score is to stay honest.
  double validation_mae = 0;
  Index parameters = 0;
  double seconds = 0;
};

struct Comparison {
  /// The variants, then the baselines.
  std::vector<Contender> contenders;
  size_t windows;
  int seeds;
  /// With several targets or series, errors are in deviations of the training part.
  bool scaled;
  std::vector<std::string> notes;
};

/// Trains each variant with `seeds` consecutive seeds, on the data and split that `base` describes.
/// Every variant is checked before any is trained.
Comparison compare(Table table, const Settings& base, const std::vector<Variant>& variants, int seeds,
                   const FitObserver& observer = {});

}  // namespace tidegate
