#include <tidegate/core/operation.hpp>

#include <algorithm>
#include <atomic>
#include <stdexcept>

#include <tidegate/core/detail/graph.hpp>
#include <tidegate/core/program.hpp>

namespace tidegate {
namespace {

std::atomic<uint64_t> next_sequence;

bool has_role(const Tensor& tensor, BatchRole role) { return tensor && tensor.value().role == role; }

bool keeps_rows_apart(const Operation& operation) {
  if (operation.keeps_rows_apart) return *operation.keeps_rows_apart;
  for (size_t i = 0; i < operation.inputs.size(); ++i) {
    const Tensor& input = operation.inputs[i];
    if (input && has_role(input, BatchRole::batched) != (i < operation.row_inputs)) return false;
  }
  return true;
}

std::vector<Tensor> record(Operation operation) {
  const auto any_input = [&](BatchRole role) {
    return std::ranges::any_of(operation.inputs, [&](const Tensor& input) { return has_role(input, role); });
  };
  const bool batched = any_input(BatchRole::batched);
  const BatchRole role = !batched              ? BatchRole::shared
                         : operation.sums_rows ? BatchRole::summed
                                               : BatchRole::batched;

  auto node = std::make_shared<Node>();
  node->mixes_rows =
      operation.runs_once || any_input(BatchRole::summed) || (batched && !keeps_rows_apart(operation));
  node->needs_gradient = operation.backward && std::ranges::any_of(operation.inputs, [](const Tensor& input) {
                           return input && input.node().needs_gradient;
                         });
  std::vector<Tensor> outputs;
  for (const Shape& shape : operation.outputs) {
    expect(element_count(shape) > 0, operation.name, "a result that is not empty", operation.inputs);
    outputs.emplace_back(node, node->outputs.size());
    node->outputs.push_back({.shape = shape, .role = role});
  }
  node->operation = std::move(operation);
  return outputs;
}

/// Runs the operation alone, on constants that stand in for its inputs.
void run_at_once(Operation operation, const std::vector<Tensor>& results) {
  for (Tensor& input : operation.inputs) {
    if (input) input = shared_constant(input.shape(), input.value().values);
  }
  const std::vector<Tensor> outputs = record(std::move(operation));
  Program program(place({}), {.outputs = outputs});
  program.run();
  for (size_t i = 0; i < outputs.size(); ++i) {
    auto values = std::make_shared<std::vector<float>>(outputs[i].count());
    program.read(outputs[i], *values);
    results[i].value().values = values;
  }
}

}  // namespace

Node::Node() : sequence(next_sequence++) {}

void Node::note_assignment() { assigned = next_sequence++; }

// Releases a long chain of operations in a loop: by recursion it would overflow the stack.
Node::~Node() {
  thread_local std::vector<Tensor>* pending = nullptr;
  if (pending != nullptr) {
    std::ranges::move(operation.inputs, std::back_inserter(*pending));
    return;
  }
  pending = &operation.inputs;
  while (!pending->empty()) {
    const Tensor released = std::move(pending->back());
    pending->pop_back();
  }
  pending = nullptr;
}

std::vector<Tensor> apply(Operation operation) {
  std::vector<Tensor> outputs = record(std::move(operation));
  const Operation& recorded = outputs[0].node().operation;
  if (std::ranges::all_of(recorded.inputs,
                          [](const Tensor& input) { return !input || input.value().values; })) {
    run_at_once(recorded, outputs);
  }
  return outputs;
}

std::vector<Tensor> apply(Operation operation, Attributes attributes) {
  operation.attributes = std::move(attributes);
  return apply(std::move(operation));
}

void backward(const Tensor& scalar) {
  expect(std::ssize(scalar.values()) == 1, "backward", "a scalar", {scalar});
  const Graph graph({scalar}, {});
  for (const Node* node : graph.operations) {
    for (const Tensor& input : node->operation.inputs) {
      if (input && input.node().assigned > node->sequence) {
        throw std::logic_error("backward: an input of '" + node->operation.name +
                               "' has changed since it ran; compute it again");
      }
    }
  }
  Program program(place({}), {.seeds = {{scalar, full(scalar.shape(), 1)}}});
  program.run();
  for (const Tensor& leaf : graph.leaves) {
    if (!leaf.node().needs_gradient) continue;
    const std::vector<double> gradient = program.gradient(leaf);
    leaf.value().gradient.assign(gradient.begin(), gradient.end());
  }
}

void expect(bool holds, const std::string& operation, const std::string& expected,
            const std::vector<Tensor>& got) {
  if (holds) return;
  std::string shapes;
  for (const Tensor& tensor : got) {
    if (tensor) shapes += (shapes.empty() ? ", got " : ", ") + to_string(tensor.shape());
  }
  throw std::invalid_argument(operation + ": expected " + expected + shapes);
}

void expect_dropout_rate(const std::string& operation, double rate) {
  expect(rate >= 0 && static_cast<float>(rate) < 1, operation, "a dropout rate from 0 to below 1", {});
}

Index resolve_axis(const std::string& operation, const Tensor& tensor, Index axis) {
  const Index rank = tensor.rank();
  if (axis < -rank || axis >= rank)
    expect(false, operation, "a tensor with an axis " + std::to_string(axis), {tensor});
  return axis < 0 ? axis + rank : axis;
}

}  // namespace tidegate
