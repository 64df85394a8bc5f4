#pragma once

#include <tidegate/core/ops.hpp>
#include <tidegate/layers/parameters.hpp>

namespace tidegate {

/// Named and initialised as torch.nn.Embedding: `name.weight`.
struct Embedding {
  Embedding(Parameters& parameters, const std::string& name, Index slots, Index width) {
    std::vector<float> values(element_count({slots, width}));
    for (float& value : values) value = static_cast<float>(parameters.random().normal());
    weight = parameters.add(name + ".weight", parameter({slots, width}, std::move(values)));
  }

  Tensor operator()(const Tensor& slots) const { return embedding(slots, weight); }

  Tensor weight;
};

}  // namespace tidegate
