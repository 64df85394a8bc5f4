#pragma once

#include <tidegate/models/search/trial.hpp>

namespace tidegate::tuning {

/// Successive halving against the trials that it has been shown: at rungs that double, such as the glance and
/// epochs 1, 2, 4, ..., a trial must stand among ever fewer of the best of them.
class Pruner {
 public:
  explicit Pruner(size_t first_rung) : first_rung_(first_rung) {}

  void add(const Trial& trial, double cost);

  /// For each point of a curve, the worst standing that may go on. A trial that costs more than the best so
  /// far must stand higher.
  std::vector<double> bars(double cost) const;

 private:
  size_t first_rung_;
  std::vector<Trial> trials_;
  double best_fitness_ = INFINITY, cost_of_best_ = 0;
};

}  // namespace tidegate::tuning
