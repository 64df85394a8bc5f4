#pragma once

#include <tidegate/models/model.hpp>

namespace tidegate::onnx {

/// The bytes of an ONNX file that gives the model's forecast for a batch of windows. With `scaled`, scaling
/// and limits are left to the caller.
std::string export_model(const Model& model, bool scaled = false);

}  // namespace tidegate::onnx
