#pragma once

// Linear algebra in double, which the normal equations need and the engine's kernels do not have. Eigen's,
// compiled for the oldest instruction set, takes three times as long.

#include <Eigen/Core>

#include <tidegate/core/tensor.hpp>

namespace tidegate::regression {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using View = Eigen::Ref<Matrix>;
using ConstView = Eigen::Ref<const Matrix>;

/// out -= left * right, and out -= leftᵀ * right.
void subtract_product(View out, const ConstView& left, const ConstView& right);
void subtract_transposed_product(View out, const ConstView& left, const ConstView& right);

// These read and write upper triangles; what lies below them is arbitrary.

/// out -= columnsᵀ * columns
void subtract_gram(View out, const ConstView& columns);
/// Replaces UᵀU by U. From the first row at which it is not positive definite, U is not finite.
void factorize(View gram);
/// Replace Uᵀx by x, and Ux by x.
void substitute_forward(const ConstView& upper, View columns);
void substitute_back(const ConstView& upper, View columns);

}  // namespace tidegate::regression
