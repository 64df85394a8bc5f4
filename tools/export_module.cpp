#include <tidegate/interop/onnx/export.hpp>
#include <tidegate/tools/modules.hpp>

void tidegate_export_onnx(const tidegate::tools::ExportCommand* command, std::string* bytes) {
  *bytes = tidegate::onnx::export_model(tidegate::Model::load(command->model), command->scaled);
}
