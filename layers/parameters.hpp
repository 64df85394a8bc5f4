#pragma once

#include <tidegate/core/support/random.hpp>
#include <tidegate/core/tensor.hpp>

namespace tidegate {

/// The named tensors of a model, in the order its layers made them, and the source of their first values.
class Parameters {
 public:
  struct Entry {
    std::string name;
    Tensor tensor;
  };

  explicit Parameters(uint64_t seed) : random_(seed) {}

  /// Registers a parameter, or a constant that is saved with the model but not trained.
  Tensor add(std::string name, Tensor tensor);
  /// A parameter drawn from -bound to bound.
  Tensor add_uniform(std::string name, const Shape& shape, double bound);

  const std::vector<Entry>& entries() const { return entries_; }
  /// An empty tensor if there is none of that name.
  Tensor find(const std::string& name) const;
  Tensor at(const std::string& name) const;
  std::vector<Tensor> trainable() const;
  /// The numbers in all tensors, and in those that are trained.
  Index count() const;
  Index trainable_count() const;
  Random& random() { return random_; }

 private:
  std::vector<Entry> entries_;
  Random random_;
};

}  // namespace tidegate
