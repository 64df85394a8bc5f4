#include <tidegate/core/weights.hpp>

#include <tidegate/core/detail/arena_plan.hpp>
#include <tidegate/core/detail/transfer.hpp>
#include <tidegate/core/operation.hpp>

namespace tidegate {

Weights::Weights(std::vector<Tensor> parameters, kernels::BackendPtr backend)
    : parameters_(std::move(parameters)), backend_(std::move(backend)) {
  for (const Tensor& tensor : parameters_) {
    expect(tensor.node().is_leaf() && tensor.node().needs_gradient && tensor.value().values, "Weights",
           "tensors made by parameter()", {tensor});
    offsets_.push_back(size_);
    size_ += aligned_count(tensor.count());
  }
  memory_ = backend_->allocate(size_ * backend_->real_bytes());
  load();
}

void Weights::load() {
  for (size_t i = 0; i < parameters_.size(); ++i) {
    upload_reals(*backend_, static_cast<char*>(data()) + offsets_[i] * backend_->real_bytes(),
                 parameters_[i].values());
  }
  mark_changed();
}

void Weights::store() const {
  std::vector<float> flat(size_);
  download_reals<float>(*backend_, flat, data());
  for (const Tensor& tensor : parameters_) {
    const auto first = flat.begin() + offset_of(tensor).value_or(0);
    tensor.assign({first, first + tensor.count()});
  }
}

std::optional<Index> Weights::offset_of(const Tensor& parameter) const {
  for (size_t i = 0; i < parameters_.size(); ++i) {
    if (&parameters_[i].node() == &parameter.node()) return offsets_[i];
  }
  return std::nullopt;
}

}  // namespace tidegate
