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

enum class Form { fused, composed };
using Recorder = std::function<Recording(Form, const Task&)>;

/// The composed form on the fastest back end, then the fused one on Eigen and on each instruction set.
std::vector<Contender> cpu_contenders(const Recorder& record);
Contender float64_oracle(const Recorder& record);

}  // namespace tidegate::bench
