#pragma once

#include <tidegate/bench/support/contest.hpp>
#include <tidegate/kernels/backend.hpp>

namespace tidegate::bench {

/// Operations of the engine, with the numbers to run them on.
struct Recording {
  struct Input {
    Tensor placeholder;
    std::vector<float> values;
  };

  std::vector<Input> inputs;
  std::vector<Tensor> parameters;
  Tensor output;
  std::vector<float> output_gradient;
};

/// The attempt's results are the output and then, in training, the inputs' and the parameters' gradients.
Attempt replay(const Recording& recording, Pass pass, const kernels::BackendPtr& backend);

}  // namespace tidegate::bench
