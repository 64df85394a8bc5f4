#pragma once

#include <functional>
#include <span>
#include <vector>

#include <tidegate/core/support/random.hpp>

namespace tidegate {

struct SwarmOptions {
  int particles = 15;
  /// The moves that follow the first evaluation.
  int iterations = 20;
  uint64_t seed = 0;
  /// Inertia falls linearly from the first move to the last.
  double first_inertia = 0.9, last_inertia = 0.4;
  /// How strongly a particle is drawn to its own best position, and to the swarm's.
  double own_pull = 1.49, swarm_pull = 1.49;
  double top_speed = 0.2;
  /// The share of particles, worst first, that start afresh when the swarm collapses early.
  double restart_share = 0.3;
};

/// Particle swarm optimisation on the unit cube. The caller evaluates `positions`, in any order or side by
/// side, and hands the values to `tell`. Lower is better, and NaN ranks last.
class Swarm {
 public:
  using Position = std::vector<double>;

  struct Best {
    Position position;
    double value = INFINITY;
  };

  /// Throws std::invalid_argument without dimensions or particles.
  Swarm(int dimensions, const SwarmOptions& options);

  const std::vector<Position>& positions() const { return positions_; }
  /// Takes one value for each position.
  void tell(std::span<const double> values);
  /// One iteration.
  void move();
  /// New uniform positions. In place of `move`, it makes this a random search.
  void scatter();

  const Best& best() const { return best_; }

 private:
  struct Particle {
    std::vector<double> velocity;
    Best best;
    double value = INFINITY;
  };

  void restart(size_t particle);
  bool has_collapsed_early() const;

  SwarmOptions options_;
  Random random_;
  std::vector<Position> positions_;
  std::vector<Particle> particles_;
  Best best_;
  int moves_ = 0;
};

/// Runs a swarm to its end, with particles × (iterations + 1) evaluations.
Swarm::Best minimize(const std::function<double(const Swarm::Position&)>& objective, int dimensions,
                     const SwarmOptions& options = {});

}  // namespace tidegate
