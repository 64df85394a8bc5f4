#include <tidegate/models/ridge/detail/products.hpp>

#include <algorithm>

namespace tidegate::regression {

Products::Products(const kernels::BackendPtr& cpu)
    : cpu_(cpu->real_bytes() == sizeof(float) ? cpu : kernels::cpu_backend("eigen", cpu->threads())),
      scratch_(cpu_->threads()) {}

float* Products::room(Buffer& buffer, Index size) const {
  if (size > buffer.size) buffer = {cpu_->allocate(size * sizeof(float)), size};
  return static_cast<float*>(buffer.memory.get());
}

Eigen::Map<const FloatRows> Products::run(const kernels::MatMul& whole) {
  // Each thread packs the right operand for itself.
  constexpr Index kRowsWorthAThread = 64;
  float* out = room(out_, whole.rows * whole.columns);
  kernels::Phase lanes(std::clamp<Index>(whole.rows / kRowsWorthAThread, 1, cpu_->threads()));
  for (Index lane = 0; lane < std::ssize(lanes); ++lane) {
    const Index first = whole.rows * lane / std::ssize(lanes);
    kernels::MatMul part = whole;
    part.rows = whole.rows * (lane + 1) / std::ssize(lanes) - first;
    part.left.data = static_cast<const float*>(whole.left.data) + first * whole.left.row_stride;
    part.out = out + first * whole.columns;
    part.scratch = room(scratch_[lane], cpu_->workspace(part).scratch);
    lanes[lane] = {part};
  }
  cpu_->compile({std::move(lanes)})();
  return {out, whole.rows, whole.columns};
}

}  // namespace tidegate::regression
