#pragma once

#include <tidegate/core/ops.hpp>
#include <tidegate/layers/parameters.hpp>

namespace tidegate {

/// Named and initialised as torch.nn.LayerNorm: `name.weight` and `name.bias`.
struct LayerNorm {
  LayerNorm(Parameters& parameters, const std::string& name, Index width)
      : weight(parameters.add(name + ".weight", parameter({width}, std::vector<float>(width, 1)))),
        bias(parameters.add(name + ".bias", parameter({width}, std::vector<float>(width)))) {}

  /// Normalises residual + dropout(x).
  Tensor operator()(const Tensor& x, const Tensor& residual = {}, double dropout = 0) const {
    return layer_norm(x, weight, bias, residual, dropout);
  }

  Tensor weight, bias;
};

}  // namespace tidegate
