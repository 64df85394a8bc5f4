#pragma once

#include <map>
#include <string>
#include <vector>

namespace tidegate {

/// How wide a model's intervals are. A half-width is the product of a unit (the series' deviation, or what a
/// quantile or Gaussian head gives) and the three factors here.
struct Calibration {
  struct Target {
    /// [levels, horizon]
    std::vector<double> by_step;
    /// One for each equal part of the season.
    std::vector<double> by_season;
    /// A series that is not here has the factor 1.
    std::map<std::string, double> by_series;
  };

  /// In percent, rising; empty for a model without intervals.
  std::vector<double> levels;
  std::vector<Target> targets;
};

}  // namespace tidegate
