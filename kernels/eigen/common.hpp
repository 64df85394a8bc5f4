#pragma once

#include <Eigen/Core>
#include <cmath>

#include <tidegate/kernels/detail/kernel_set.hpp>

namespace tidegate::kernels::eigen {

#define TIDEGATE_MATH inline
#include <tidegate/kernels/detail/scalar_math.inc>
// The primitives come first.
#include <tidegate/kernels/detail/arithmetic.inc>
#undef TIDEGATE_MATH

template <class T>
using Dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class T>
using MatrixView = Eigen::Map<Dense<T>, Eigen::Unaligned, Eigen::OuterStride<>>;

/// One view type for inputs and outputs alike, so that Eigen's product is compiled few times.
template <class T>
MatrixView<T> view(const void* data, Index rows, Index columns, Index row_stride = 0, Index offset = 0) {
  return {const_cast<T*>(as<T>(data)) + offset, rows, columns,
          Eigen::OuterStride<>(row_stride > 0 ? row_stride : columns)};
}

}  // namespace tidegate::kernels::eigen
