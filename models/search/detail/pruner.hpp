#pragma once

#include <optional>

#include <tidegate/models/search/trial.hpp>

namespace tidegate::tuning {

/// Judges a trial against those that it has been shown, at rungs that double, such as the glance and epochs
/// 1, 2, 4, ... The first rung admits the few best. The others also spare a trial that keeps up with the
/// leader.
class Pruner {
 public:
  explicit Pruner(size_t first_rung) : first_rung_(first_rung) {}

  void add(const Trial& trial);

  /// For each point of a curve, the worst standing that may go on.
  std::vector<double> bars() const;

 private:
  double last_place(size_t rung) const;

  size_t first_rung_;
  std::vector<Trial> trials_;
  /// The best complete trial.
  std::optional<Trial> leader_;
};

}  // namespace tidegate::tuning
