#pragma once

#include <tidegate/models/model.hpp>

namespace tidegate {

/// The model in the bytes of a model file, as `Model::serialize` gives them. `source` names them in errors.
Model deserialize_model(const std::string& bytes, const std::string& source = "these bytes");

/// Writes the CRC-32 of the whole file, with the checksum's own digits as zeros, over those digits.
std::string with_checksum(std::string bytes);

}  // namespace tidegate
