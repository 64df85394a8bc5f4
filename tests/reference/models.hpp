#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include <tidegate/layers/parameters.hpp>

namespace tidegate::testing {

using Tensors = std::map<std::string, Tensor>;

/// Records the engine's twin of the module with this name in regenerate.py, and returns its outputs.
Tensors record_model(const std::string& name, const nlohmann::json& settings, Parameters& parameters,
                     const Tensors& inputs);

}  // namespace tidegate::testing
