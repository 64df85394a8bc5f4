#pragma once

#include <filesystem>

#include <tidegate/layers/parameters.hpp>

namespace tidegate {

/// Sets parameters from a safetensors file of float32 tensors, such as a PyTorch state_dict. With a layer's
/// name, the file is of that layer alone: its `weight_ih_l0` is the parameter `layer.weight_ih_l0`. Throws
/// InputError, and changes nothing, unless both sides have the same names and shapes.
void load_weights(const Parameters& parameters, const std::filesystem::path& file,
                  const std::string& layer = "");

/// Writes the file that `load_weights` and PyTorch's `load_state_dict` read.
void save_weights(const Parameters& parameters, const std::filesystem::path& file);

}  // namespace tidegate
