#include <tidegate/models/search/detail/pruner.hpp>

#include <algorithm>

#include <tidegate/models/search/detail/trial_runner.hpp>

namespace tidegate::tuning {
namespace {

/// Of the places at one rung, the share that there is at the next.
constexpr double kNarrowing = 0.8;
/// By how much a trial must clear the bars for each doubling of the cost of the best so far.
constexpr double kPriceOfDoubling = 0.005;

}  // namespace

void Pruner::add(const Trial& trial, double cost) {
  if (trial.status == Trial::Status::cached || trial.status == Trial::Status::diverged) return;
  trials_.push_back(trial);
  if (trial.status == Trial::Status::complete && trial.fitness < best_fitness_) {
    best_fitness_ = trial.fitness;
    cost_of_best_ = cost;
  }
}

std::vector<double> Pruner::bars(double cost) const {
  size_t points = 0;
  for (const Trial& trial : trials_) points = std::max(points, trial.curve.size());
  std::vector<double> bars(points, INFINITY);
  const double dearer = std::max(1.0, cost / cost_of_best_);
  // The more trials there have been, the smaller the share of new ones that can beat them all.
  double places = std::sqrt(trials_.size()) / dearer;
  for (size_t rung = first_rung_; rung < points; rung = std::max<size_t>(1, 2 * rung)) {
    std::vector<double> standings;
    for (const Trial& trial : trials_) {
      if (rung >= trial.curve.size() && trial.status == Trial::Status::pruned) continue;
      standings.push_back(standing(trial.curve, rung));
    }
    if (standings.empty()) continue;
    std::ranges::sort(standings);
    bars[rung] = standings[std::min(standings.size() - 1, static_cast<size_t>(places))] *
                 (1 - kPriceOfDoubling * std::log2(dearer));
    places *= kNarrowing;
  }
  return bars;
}

}  // namespace tidegate::tuning
