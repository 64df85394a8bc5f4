#pragma once

#include <optional>

#include <tidegate/core/tensor.hpp>
#include <tidegate/kernels/backend.hpp>

namespace tidegate {

/// A copy of some parameters in one flat buffer of a back end. Programs share it: training changes it, and
/// the parameters themselves keep their values until `store`.
class Weights {
 public:
  Weights(std::vector<Tensor> parameters, kernels::BackendPtr backend);

  /// Copies the parameters' values in.
  void load();
  /// Copies the buffer out to the parameters.
  void store() const;

  const kernels::Backend& backend() const { return *backend_; }
  void* data() const { return memory_.get(); }
  /// In reals, padding included.
  Index size() const { return size_; }
  std::optional<Index> offset_of(const Tensor& parameter) const;

  /// Counts changes, so that programs know when to pack again.
  uint64_t version() const { return version_; }
  void mark_changed() { ++version_; }

 private:
  std::vector<Tensor> parameters_;
  std::vector<Index> offsets_;
  kernels::BackendPtr backend_;
  kernels::Memory memory_;
  Index size_ = 0;
  uint64_t version_ = 0;
};

using WeightsPtr = std::shared_ptr<Weights>;

inline WeightsPtr place(std::vector<Tensor> parameters,
                        kernels::BackendPtr backend = kernels::cpu_backend()) {
  return std::make_shared<Weights>(std::move(parameters), std::move(backend));
}

}  // namespace tidegate
