#include <tidegate/layers/parameters.hpp>

#include <algorithm>
#include <stdexcept>

#include <tidegate/core/operation.hpp>

namespace tidegate {

Tensor Parameters::add(std::string name, Tensor tensor) {
  if (std::ranges::contains(entries_, name, &Entry::name)) {
    throw std::invalid_argument("two parameters are named '" + name + "'");
  }
  return entries_.emplace_back(Entry{std::move(name), std::move(tensor)}).tensor;
}

Tensor Parameters::add_uniform(std::string name, const Shape& shape, double bound) {
  return add(std::move(name), parameter(shape, random_.uniform_values(element_count(shape), bound)));
}

Tensor Parameters::find(const std::string& name) const {
  const auto found = std::ranges::find(entries_, name, &Entry::name);
  return found != entries_.end() ? found->tensor : Tensor();
}

Tensor Parameters::at(const std::string& name) const {
  if (Tensor found = find(name)) return found;
  throw std::invalid_argument("no parameter is named '" + name + "'");
}

std::vector<Tensor> Parameters::trainable() const {
  std::vector<Tensor> tensors;
  for (const Entry& entry : entries_) {
    if (entry.tensor.node().needs_gradient) tensors.push_back(entry.tensor);
  }
  return tensors;
}

Index Parameters::count() const {
  Index total = 0;
  for (const Entry& entry : entries_) total += entry.tensor.count();
  return total;
}

Index Parameters::trainable_count() const {
  Index count = 0;
  for (const Tensor& tensor : trainable()) count += tensor.count();
  return count;
}

}  // namespace tidegate
