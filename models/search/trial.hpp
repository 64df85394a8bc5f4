#pragma once

#include <cmath>

#include <tidegate/models/settings/settings.hpp>

namespace tidegate {

/// One choice of settings in a search, and how it did.
struct Trial {
  /// A cached trial has the settings and the fitness of an earlier one.
  enum class Status { complete, pruned, cached, diverged };

  /// Both count from 0.
  int number = 0, iteration = 0;
  std::vector<Assignment> params;
  Status status = Status::complete;
  /// The least validation error, plus the charge for size. Infinite if training diverged.
  double fitness = INFINITY;
  /// Over all seeds; a fraction where the first was cut short.
  double epochs = 0;
  /// The first seed's fitness at the glance in the first epoch, or NaN without one, then after each epoch.
  std::vector<double> curve;
};

/// "complete", "pruned", "cached" or "diverged".
const char* status_name(Trial::Status status);

}  // namespace tidegate
