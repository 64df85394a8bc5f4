#pragma once

#include <Eigen/Core>

#include <tidegate/core/tensor.hpp>
#include <tidegate/kernels/backend.hpp>

namespace tidegate::regression {

using FloatRows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Products of Eigen's blocks and transposes, read in place by the engine's kernel: Eigen's own is compiled
/// for the oldest instruction set.
class Products {
 public:
  explicit Products(const kernels::BackendPtr& cpu);

  /// Valid until the next call.
  template <class Left, class Right>
  Eigen::Map<const FloatRows> operator()(const Left& left, const Right& right) {
    return run({.rows = left.rows(),
                .depth = left.cols(),
                .columns = right.cols(),
                .left = {left.data(), left.rowStride(), left.colStride()},
                .right = {right.data(), right.rowStride(), right.colStride()}});
  }

 private:
  struct Buffer {
    kernels::Memory memory;
    Index size = 0;
  };

  Eigen::Map<const FloatRows> run(const kernels::MatMul& whole);
  float* room(Buffer& buffer, Index size) const;

  kernels::BackendPtr cpu_;
  Buffer out_;
  std::vector<Buffer> scratch_;
};

}  // namespace tidegate::regression
