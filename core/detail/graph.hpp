#pragma once

#include <unordered_set>

#include <tidegate/core/operation.hpp>
#include <tidegate/core/program.hpp>

namespace tidegate {

/// Everything that a program's outputs and gradient seeds were computed from.
struct Graph {
  Graph(const std::vector<Tensor>& outputs, std::vector<GradientSeed> gradient_seeds);

  std::vector<GradientSeed> seeds;
  std::vector<Tensor> leaves;
  /// In the order they were applied.
  std::vector<const Node*> operations;
  /// The values that an operation or the caller reads.
  std::unordered_set<const Value*> read;
  /// The nodes that a gradient reaches.
  std::unordered_set<const Node*> differentiated;
  Index batch = 1;
  /// Whether the batch may be cut into slices that run on their own.
  bool separable = true;
};

}  // namespace tidegate
