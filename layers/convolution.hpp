#pragma once

#include <tidegate/core/ops.hpp>
#include <tidegate/layers/parameters.hpp>

namespace tidegate {

struct Conv1dOptions {
  Index inputs, outputs, kernel;
  Index stride = 1;
  Index padding = 0;
};

/// Named and initialised as torch.nn.Conv1d: `name.weight` and `name.bias`. Time comes before channels here.
struct Conv1d {
  Conv1d(Parameters& parameters, const std::string& name, const Conv1dOptions& settings)
      : options(settings),
        weight(parameters.add_uniform(name + ".weight", {options.outputs, options.inputs, options.kernel},
                                      1 / std::sqrt(options.inputs * options.kernel))),
        bias(parameters.add_uniform(name + ".bias", {options.outputs},
                                    1 / std::sqrt(options.inputs * options.kernel))) {}

  /// From [batch, steps, inputs] to [batch, positions, outputs].
  Tensor operator()(const Tensor& x, Activation activation = Activation::none) const {
    return conv1d(x, weight, bias, options.stride, options.padding, activation);
  }

  Conv1dOptions options;
  Tensor weight, bias;
};

}  // namespace tidegate
