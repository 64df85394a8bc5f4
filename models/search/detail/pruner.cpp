#include <tidegate/models/search/detail/pruner.hpp>

#include <algorithm>

#include <tidegate/models/search/detail/trial_runner.hpp>

namespace tidegate::tuning {
namespace {

/// Of what the leader gained after a rung, the share by which a trial may lag there.
constexpr double kLeeway = 0.5;

}  // namespace

void Pruner::add(const Trial& trial) {
  if (trial.status == Trial::Status::cached || trial.status == Trial::Status::diverged) return;
  trials_.push_back(trial);
  if (trial.status == Trial::Status::complete && (!leader_ || trial.fitness < leader_->fitness))
    leader_ = trial;
}

double Pruner::last_place(size_t rung) const {
  std::vector<double> standings;
  for (const Trial& trial : trials_) {
    if (rung >= trial.curve.size() && trial.status == Trial::Status::pruned) continue;
    standings.push_back(standing(trial.curve, rung));
  }
  std::ranges::sort(standings);
  // The more trials there have been, the smaller the share of new ones that can beat them all.
  const auto places = static_cast<size_t>(std::sqrt(trials_.size()) / 2);
  return standings[std::min(standings.size() - 1, places)];
}

std::vector<double> Pruner::bars() const {
  if (!leader_) return {};
  size_t points = 0;
  for (const Trial& trial : trials_) points = std::max(points, trial.curve.size());
  std::vector<double> bars(points, INFINITY);
  const double at_end = standing(leader_->curve, points);
  for (size_t rung = first_rung_; rung < points; rung = std::max<size_t>(1, 2 * rung)) {
    bars[rung] = last_place(rung);
    if (rung == first_rung_) continue;
    // The more there is still to gain, the less a standing tells.
    const double at_rung = standing(leader_->curve, rung);
    bars[rung] = std::max(bars[rung], at_rung) + kLeeway * (at_rung - at_end);
  }
  return bars;
}

}  // namespace tidegate::tuning
