#pragma once

#include <tidegate/core/ops.hpp>
#include <tidegate/core/support/random.hpp>

namespace tidegate::testing {

/// Some operations with values for their inputs, which any back end can run forward and backward.
class Problem {
 public:
  struct Leaf {
    Tensor tensor;
    std::vector<float> values;
  };

  struct Result {
    std::vector<std::vector<double>> outputs, gradients;
    /// The outputs' dot product with fixed random numbers: the scalar that the gradients are of.
    double objective = 0;
  };

  explicit Problem(uint64_t seed) : random(seed) {}

  /// Leaves with random values within `centre ± bound`: one with a batch axis, and one without.
  Tensor input(const Shape& shape, double bound = 1, double centre = 0);
  Tensor weight(const Shape& shape, double bound = 1, double centre = 0);
  /// An input with given values and no gradient.
  Tensor data(const Shape& shape, std::vector<float> values);
  IndexFeed feed(std::vector<int32_t> rows);
  /// From 1 to `most`, favouring sizes around the vector widths.
  Index size(Index most);
  bool coin() { return random.integer(0, 1) == 1; }

  /// Every input with a batch axis.
  std::vector<Leaf> placeholders() const;

  /// With `backward`, dropout acts and the result has a gradient for each of `leaves`.
  Result solve(const kernels::BackendPtr& backend, bool backward = true) const;

  Random random;
  std::vector<Tensor> outputs;
  std::vector<Leaf> leaves;

 private:
  std::vector<float> draw(const Shape& shape, double bound, double centre);
  Index batch() const;

  std::vector<Leaf> data_;
  std::vector<std::pair<IndexFeed, std::vector<int32_t>>> feeds_;
};

/// The largest difference, relative to the largest expected value. Infinite if anything is NaN.
double relative_error(std::span<const double> actual, std::span<const double> expected);

/// Checks outputs within 2e-5 and gradients within 1e-4 of the float64 back end, in training and in
/// inference.
void check_against_float64(const Problem& problem, const kernels::BackendPtr& backend);

/// Checks every float64 gradient against a central difference along a random direction.
void check_against_finite_differences(Problem problem);

}  // namespace tidegate::testing
