#include <algorithm>

#include <tidegate/optim/swarm.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;

namespace {

using Position = Swarm::Position;

double sphere(const Position& unit) {
  double sum = 0;
  for (const double place : unit) sum += std::pow(10.24 * (place - 0.5), 2);
  return sum;
}

double rosenbrock(const Position& unit) {
  double sum = 0;
  for (size_t i = 1; i < unit.size(); ++i) {
    const double x = 4.096 * (unit[i - 1] - 0.5), next = 4.096 * (unit[i] - 0.5);
    sum += 100 * std::pow(next - x * x, 2) + std::pow(1 - x, 2);
  }
  return sum;
}

double rastrigin(const Position& unit) {
  double sum = sphere(unit);
  for (const double place : unit) sum += 10 - 10 * std::cos(2 * std::numbers::pi * 10.24 * (place - 0.5));
  return sum;
}

double median_result(double (*function)(const Position&), int particles, int iterations) {
  std::vector<double> results(51);
  for (size_t seed = 0; seed < results.size(); ++seed)
    results[seed] = minimize(function, 5, {particles, iterations, seed}).value;
  std::ranges::sort(results);
  return results[results.size() / 2];
}

double longest_step(const Position& from, const Position& to) {
  double step = 0;
  for (size_t d = 0; d < from.size(); ++d) step = std::max(step, std::abs(to[d] - from[d]));
  return step;
}

/// How often a particle outruns the top speed, which only a restart can do.
int restarts(const SwarmOptions& options) {
  Swarm swarm(2, options);
  int count = 0;
  for (int iteration = 0; iteration < options.iterations; ++iteration) {
    const std::vector<Position> before = swarm.positions();
    std::vector<double> values(before.size());
    std::ranges::transform(before, values.begin(), sphere);
    swarm.tell(values);
    swarm.move();
    const size_t best = std::ranges::min_element(values) - values.begin();
    for (size_t i = 0; i < before.size(); ++i) {
      if (longest_step(before[i], swarm.positions()[i]) <= 0.2 + 1e-12) continue;
      CHECK(i != best);
      ++count;
    }
  }
  return count;
}

}  // namespace

// The figures are what tests/reference/swarm_medians.py prints.
TEST_CASE("the swarm does about as well as PySwarms with the same budget") {
  CHECK(median_result(sphere, 15, 20) < 0.172);
  CHECK(median_result(rosenbrock, 15, 20) < 5.96);
  CHECK(median_result(rastrigin, 15, 20) < 18.1);
  CHECK(median_result(sphere, 30, 200) < 1.43e-14);
  // Results of single seeds vary by more than 1 on these two.
  CHECK(median_result(rosenbrock, 30, 200) < 0.406 + 1);
  CHECK(median_result(rastrigin, 30, 200) < 0.995 + 1);
}

TEST_CASE("a swarm stays in the cube, reaches its walls, and ranks NaN last") {
  int evaluations = 0;
  const Swarm::Best best = minimize(
      [&](const Position& position) {
        ++evaluations;
        REQUIRE(std::ranges::all_of(position, [](double x) { return x >= 0 && x <= 1; }));
        return position[0] > 0.5 ? NAN : position[0] - position[1];
      },
      2);
  CHECK(evaluations == 315);
  CHECK(best.position == Position{0, 1});
  CHECK(best.value == -1);
}

TEST_CASE("a swarm that collapses early restarts particles, but never its best") {
  CHECK(restarts({.iterations = 100}) > 0);
  CHECK(restarts({.iterations = 100, .restart_share = 0}) == 0);
}
