#include <tidegate/interop/onnx/translator.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>

namespace tidegate::onnx {
namespace {

[[noreturn]] void refuse(const Node& node, const char* reason) {
  throw InputError(fmt::format("The operation '{}' cannot be exported: {}.", node.operation.name, reason));
}

bool keeps_rows_apart(const Node& node, Index batch) {
  return !node.mixes_rows && std::ranges::all_of(node.outputs, [&](const Value& value) {
    return value.role == BatchRole::batched && !value.shape.empty() && value.shape[0] % batch == 0;
  });
}

/// What does not depend on a placeholder, from the weights as they are now.
std::vector<float> current_values(const Tensor& tensor) {
  Program program(place({}), {.outputs = {tensor}});
  program.run();
  std::vector<float> values(tensor.count());
  program.read(tensor, values);
  return values;
}

}  // namespace

Shape Site::output_row(size_t output) const {
  const Shape& shape = node_.outputs[output].shape;
  return {shape.begin() + 1, shape.end()};
}

Name Translator::name_of(const Tensor& tensor) {
  if (!tensor) return "";
  if (tensor.value().values) return writer_.floats(tensor.shape(), current_values(tensor));
  const auto found = names_.find(&tensor.value());
  if (found == names_.end()) throw std::invalid_argument("translate: a placeholder is not bound to an input");
  return found->second;
}

std::vector<Name> Translator::translate(const std::vector<Tensor>& outputs) {
  Rules rules = basic_rules();
  rules.merge(layer_rules());
  const Graph graph(outputs, {});
  for (const Node* node : graph.operations) {
    if (node->outputs[0].values) continue;
    const auto rule = rules.find(node->operation.name);
    if (node->operation.runs_once || rule == rules.end())
      refuse(*node, "ONNX has nothing like it. Compose it of other operations");
    if (!keeps_rows_apart(*node, graph.batch))
      refuse(*node, "it mixes the rows of a batch, so the batch size could not be left free");
    const std::vector<Name> results = rule->second(Site(*this, graph, *node));
    for (size_t i = 0; i < results.size(); ++i) names_[&node->outputs[i]] = results[i];
  }
  std::vector<Name> names(outputs.size());
  std::ranges::transform(outputs, names.begin(), [&](const Tensor& output) { return name_of(output); });
  return names;
}

}  // namespace tidegate::onnx
