#include <tidegate/optim/swarm.hpp>

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace tidegate {

Swarm::Swarm(int dimensions, const SwarmOptions& options) : options_(options), random_(options.seed) {
  if (dimensions < 1 || options.particles < 1)
    throw std::invalid_argument("A swarm needs at least one dimension and one particle.");
  positions_.assign(options.particles, Position(dimensions));
  particles_.assign(options.particles, {.velocity = std::vector<double>(dimensions)});
  scatter();
  for (size_t i = 0; i < particles_.size(); ++i) particles_[i].best.position = positions_[i];
  best_.position = positions_[0];
}

void Swarm::tell(std::span<const double> values) {
  if (values.size() != particles_.size()) throw std::invalid_argument("A swarm takes one value a particle.");
  for (size_t i = 0; i < values.size(); ++i) {
    particles_[i].value = std::isnan(values[i]) ? INFINITY : values[i];
    for (Best* best : {&particles_[i].best, &best_}) {
      if (values[i] < best->value) *best = {positions_[i], values[i]};
    }
  }
}

void Swarm::move() {
  const bool restarts = has_collapsed_early();
  const double done = std::min(1.0, 1.0 * moves_++ / std::max(1, options_.iterations - 1));
  const double inertia = std::lerp(options_.first_inertia, options_.last_inertia, done);
  for (size_t i = 0; i < particles_.size(); ++i) {
    for (size_t d = 0; d < positions_[i].size(); ++d) {
      double &x = positions_[i][d], &v = particles_[i].velocity[d];
      const double to_own = options_.own_pull * random_.uniform() * (particles_[i].best.position[d] - x);
      const double to_swarm = options_.swarm_pull * random_.uniform() * (best_.position[d] - x);
      v = std::clamp(inertia * v + to_own + to_swarm, -options_.top_speed, options_.top_speed);
      x += v;
      if (x < 0 || x > 1) v = 0;
      x = std::clamp(x, 0.0, 1.0);
    }
  }
  if (!restarts) return;
  std::vector<size_t> worst(particles_.size());
  std::ranges::iota(worst, 0);
  std::ranges::stable_sort(worst, std::greater(), [&](size_t i) { return particles_[i].value; });
  worst.resize(std::lround(std::clamp(options_.restart_share, 0.0, 1.0) * options_.particles));
  for (const size_t particle : worst) restart(particle);
}

void Swarm::scatter() {
  for (size_t particle = 0; particle < particles_.size(); ++particle) restart(particle);
}

void Swarm::restart(size_t particle) {
  constexpr double kFirstSpeed = 0.1;
  for (double& x : positions_[particle]) x = random_.uniform();
  for (double& v : particles_[particle].velocity) v = kFirstSpeed * random_.normal();
}

bool Swarm::has_collapsed_early() const {
  // In the last quarter, closing in is what the swarm is meant to do.
  constexpr double kEarly = 0.75, kCollapsed = 0.02;
  double squares = 0;
  for (const Position& position : positions_) {
    for (size_t d = 0; d < position.size(); ++d) squares += std::pow(position[d] - best_.position[d], 2);
  }
  const double spread = std::sqrt(squares / static_cast<double>(positions_.size() * best_.position.size()));
  return moves_ < kEarly * options_.iterations && spread < kCollapsed;
}

Swarm::Best minimize(const std::function<double(const Swarm::Position&)>& objective, int dimensions,
                     const SwarmOptions& options) {
  Swarm swarm(dimensions, options);
  std::vector<double> values(options.particles);
  for (int iteration = 0; iteration <= options.iterations; ++iteration) {
    if (iteration > 0) swarm.move();
    std::ranges::transform(swarm.positions(), values.begin(), objective);
    swarm.tell(values);
  }
  return swarm.best();
}

}  // namespace tidegate
