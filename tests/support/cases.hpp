#pragma once

#include <tidegate/tests/support/problem.hpp>

namespace tidegate::testing {

/// A family of problems with random, awkward shapes.
struct Case {
  std::string name;
  /// How many seeds are worth running.
  int draws;
  std::function<void(Problem&)> build;

  Problem problem(int draw) const {
    Problem drawn(draw);
    build(drawn);
    return drawn;
  }
};

/// A few short sequences through a layer of exactly this width.
Case gru_of_width(Index hidden);

/// The one table behind the comparison of back ends and the gradient check. It covers every kernel.
const std::vector<Case>& operation_cases();

/// The part of that table for softmax, LayerNorm, embedding, convolution and attention.
std::vector<Case> layer_cases();

}  // namespace tidegate::testing
