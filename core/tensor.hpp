#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace tidegate {

using Index = std::ptrdiff_t;
/// Up to four sizes, outermost first. A scalar has none.
using Shape = std::vector<Index>;

Index element_count(const Shape& shape);
std::string to_string(const Shape& shape);

struct Node;
struct Value;

/// A handle to a row-major array of reals and to the operation that made it. Copies share both.
///
/// An operation whose inputs all hold values runs at once. One that depends on a placeholder is only
/// recorded, for a Program to replay. Mistakes such as mismatched shapes throw std::invalid_argument.
class Tensor {
 public:
  /// No tensor: an optional input that is left out.
  Tensor() = default;
  Tensor(std::shared_ptr<Node> node, size_t output) : node_(std::move(node)), output_(output) {}

  explicit operator bool() const { return node_ != nullptr; }

  const Shape& shape() const;
  Index rank() const { return std::ssize(shape()); }
  /// A negative axis counts from the end.
  Index size(Index axis) const;
  Index count() const { return element_count(shape()); }

  /// Throws std::logic_error for a tensor that is only recorded.
  std::span<const float> values() const;
  /// The value of a tensor with one element.
  float item() const;
  /// Replaces the values of a constant or parameter.
  void assign(std::vector<float> values) const;
  /// What the last `backward` that reached this parameter left; empty before that.
  std::span<const float> gradient() const;

  Node& node() const;
  Value& value() const;

 private:
  std::shared_ptr<Node> node_;
  size_t output_ = 0;
};

Tensor constant(Shape shape, std::vector<float> values);
/// A constant that shares a large array instead of copying it.
Tensor shared_constant(Shape shape, std::shared_ptr<const std::vector<float>> values);
Tensor full(Shape shape, float value);
/// A tensor that gradients are computed for.
Tensor parameter(Shape shape, std::vector<float> values);

/// An input that gets its values when a Program runs. Its first axis is the batch, which threads share out.
Tensor placeholder(Shape shape, bool needs_gradient = false);

/// Sets the gradient of every parameter that a scalar was computed from. Throws std::logic_error if
/// one has been assigned to since.
void backward(const Tensor& scalar);

}  // namespace tidegate
