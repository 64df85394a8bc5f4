#pragma once

#include <tidegate/models/model.hpp>

namespace tidegate::onnx {

/// Which of a schema's columns go into each input of the graph, and for how many steps.
struct Inputs {
  struct Group {
    std::string name;
    Index steps;
    /// With none, the graph does not have this input.
    std::vector<Index> columns;
    std::string description;
  };

  explicit Inputs(const Model& model);

  Group history, categories, future, calendar;
  /// The first columns of `history`.
  std::vector<Index> targets;
};

/// JSON that says how to build the inputs, and how to read the output.
std::string describe(const Model& model, bool scaled);

}  // namespace tidegate::onnx
