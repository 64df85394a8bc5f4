#include <tidegate/core/detail/graph.hpp>

#include <algorithm>

namespace tidegate {

Graph::Graph(const std::vector<Tensor>& outputs, std::vector<GradientSeed> gradient_seeds)
    : seeds(std::move(gradient_seeds)) {
  std::vector<Tensor> pending = outputs;
  for (const auto& [tensor, gradient] : seeds) {
    expect(gradient.shape() == tensor.shape(), "Program", "a seed of its tensor's shape", {tensor, gradient});
    pending.insert(pending.end(), {tensor, gradient});
    if (tensor.node().needs_gradient) differentiated.insert(&tensor.node());
    // Gradients are summed over slices, which counts a seed once only if it is a sum or has the slices' rows.
    const BatchRole role = tensor.value().role, seed_role = gradient.value().role;
    separable &= role == BatchRole::summed ? seed_role == BatchRole::shared
                                           : role == BatchRole::batched && seed_role == role;
  }

  std::unordered_set<const Node*> visited;
  while (!pending.empty()) {
    const Tensor tensor = std::move(pending.back());
    pending.pop_back();
    if (!tensor) continue;
    read.insert(&tensor.value());
    const Node& node = tensor.node();
    if (!visited.insert(&node).second) continue;
    node.is_leaf() ? leaves.push_back(tensor) : operations.push_back(&node);
    pending.append_range(node.operation.inputs);
  }
  std::ranges::sort(operations, {}, &Node::sequence);

  Tensor first_batched;
  for (const Tensor& leaf : leaves) {
    if (leaf.value().role != BatchRole::batched) continue;
    if (!first_batched) first_batched = leaf;
    batch = first_batched.size(0);
    expect(leaf.size(0) == batch, "Program", "placeholders of one batch size", {first_batched, leaf});
  }

  std::for_each(operations.rbegin(), operations.rend(), [&](const Node* node) {
    separable &= !node->mixes_rows;
    for (const Value& value : node->outputs) {
      separable &= value.role != BatchRole::batched || (!value.shape.empty() && value.shape[0] % batch == 0);
    }
    if (!differentiated.contains(node)) return;
    for (const Tensor& input : node->operation.inputs) {
      if (input && input.node().needs_gradient) differentiated.insert(&input.node());
    }
  });
}

}  // namespace tidegate
