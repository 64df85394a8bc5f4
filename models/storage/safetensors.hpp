#pragma once

#include <map>

#include <tidegate/core/tensor.hpp>

namespace tidegate {

/// The contents of a safetensors file of float32 tensors.
struct TensorFile {
  std::map<std::string, std::string> metadata;
  std::map<std::string, Tensor> tensors;

  std::string serialize() const;
  /// Throws InputError with the reason, for the caller to name the file.
  static TensorFile parse(std::string_view bytes);
};

}  // namespace tidegate
