#pragma once

#include <tidegate/core/ops.hpp>
#include <tidegate/layers/parameters.hpp>

namespace tidegate {

/// Named and initialised as torch.nn.Linear: `name.weight` and `name.bias`.
struct Linear {
  Linear(Parameters& parameters, const std::string& name, Index inputs, Index outputs)
      : weight(parameters.add_uniform(name + ".weight", {outputs, inputs}, 1 / std::sqrt(inputs))),
        bias(parameters.add_uniform(name + ".bias", {outputs}, 1 / std::sqrt(inputs))) {}

  Tensor operator()(const Tensor& x, Activation activation = Activation::none) const {
    return linear(x, weight, bias, activation);
  }

  /// Makes the layer's output zero until it is trained.
  void start_at_zero() const {
    for (const Tensor& tensor : {weight, bias}) tensor.assign(std::vector<float>(tensor.count()));
  }

  Tensor weight, bias;
};

}  // namespace tidegate
