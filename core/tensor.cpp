#include <tidegate/core/tensor.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include <tidegate/core/operation.hpp>

namespace tidegate {
namespace {

void check_count(const Shape& shape, size_t count) {
  if (element_count(shape) == static_cast<Index>(count)) return;
  throw std::invalid_argument(
      fmt::format("a tensor of shape {} cannot hold {} values", to_string(shape), count));
}

Tensor leaf(Value value, bool needs_gradient) {
  const Index count = element_count(value.shape);
  if (value.values) check_count(value.shape, value.values->size());
  if (count == 0)
    throw std::invalid_argument("a tensor cannot have the empty shape " + to_string(value.shape));
  auto node = std::make_shared<Node>();
  node->outputs.push_back(std::move(value));
  node->needs_gradient = needs_gradient;
  return {node, 0};
}

auto share(std::vector<float> values) {
  return std::make_shared<const std::vector<float>>(std::move(values));
}

}  // namespace

Index element_count(const Shape& shape) {
  if (shape.size() > kernels::kMaxRank || std::ranges::any_of(shape, [](Index size) { return size < 0; })) {
    throw std::invalid_argument("a shape has up to four sizes, none negative; got " + to_string(shape));
  }
  return std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies());
}

std::string to_string(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

Node& Tensor::node() const {
  if (!node_) throw std::invalid_argument("an empty Tensor was used");
  return *node_;
}

Value& Tensor::value() const { return node().outputs[output_]; }

const Shape& Tensor::shape() const { return value().shape; }

Index Tensor::size(Index axis) const { return shape()[resolve_axis("size", *this, axis)]; }

std::span<const float> Tensor::values() const {
  if (!value().values) {
    throw std::logic_error(
        "this tensor depends on a placeholder, so it is only recorded: read it from a Program");
  }
  return *value().values;
}

float Tensor::item() const {
  expect(count() == 1, "item", "one element", {*this});
  return values()[0];
}

void Tensor::assign(std::vector<float> values) const {
  expect(node().is_leaf() && value().values, "assign", "a constant or a parameter", {*this});
  check_count(shape(), values.size());
  value().values = share(std::move(values));
  node().note_assignment();
}

std::span<const float> Tensor::gradient() const { return value().gradient; }

Tensor constant(Shape shape, std::vector<float> values) {
  return shared_constant(std::move(shape), share(std::move(values)));
}

Tensor shared_constant(Shape shape, std::shared_ptr<const std::vector<float>> values) {
  return leaf({.shape = std::move(shape), .values = std::move(values)}, false);
}

Tensor full(Shape shape, float value) {
  std::vector<float> values(element_count(shape), value);
  return constant(std::move(shape), std::move(values));
}

Tensor parameter(Shape shape, std::vector<float> values) {
  return leaf({.shape = std::move(shape), .values = share(std::move(values))}, true);
}

Tensor placeholder(Shape shape, bool needs_gradient) {
  if (shape.empty()) throw std::invalid_argument("placeholder: expected a shape that starts with the batch");
  return leaf({.shape = std::move(shape), .role = BatchRole::batched}, needs_gradient);
}

}  // namespace tidegate
