#include <tidegate/models/detail/doubles.hpp>

#include <algorithm>
#include <cstring>

namespace tidegate::regression {
namespace {

/// out -= left * right. The rows of `right` and `out` are contiguous.
struct Product {
  Index rows, depth, columns;
  const double *left, *right;
  double* out;
  Index left_row_stride, left_depth_stride, right_stride, out_stride;
};

using TwoLanes [[gnu::vector_size(16)]] = double;
using FourLanes [[gnu::vector_size(32)]] = double;
using EightLanes [[gnu::vector_size(64)]] = double;

constexpr int kTileRows = 4, kTileVectors = 3;
constexpr Index kDoubleBytes = sizeof(double);

template <class Vector, int kRows, int kVectors>
[[gnu::always_inline]] inline void subtract_tile(const Product& product, Index row, Index column) {
  constexpr Index kLanes = sizeof(Vector) / kDoubleBytes;
  Vector sums[kRows][kVectors]{}, loaded;
  const double *left = product.left + row * product.left_row_stride, *right = product.right + column;
  for (Index k = 0; k < product.depth; ++k) {
    for (int v = 0; v < kVectors; ++v) {
      std::memcpy(&loaded, right + k * product.right_stride + v * kLanes, sizeof loaded);
      for (int i = 0; i < kRows; ++i)
        sums[i][v] += left[i * product.left_row_stride + k * product.left_depth_stride] * loaded;
    }
  }
  for (int i = 0; i < kRows; ++i) {
    for (int v = 0; v < kVectors; ++v) {
      double* out = product.out + (row + i) * product.out_stride + column + v * kLanes;
      std::memcpy(&loaded, out, sizeof loaded);
      loaded -= sums[i][v];
      std::memcpy(out, &loaded, sizeof loaded);
    }
  }
}

/// From `column` on, as far as whole tiles reach.
template <class Vector, int kVectors>
[[gnu::always_inline]] inline void subtract_panels(const Product& product, Index& column) {
  constexpr Index kWidth = kVectors * sizeof(Vector) / kDoubleBytes;
  for (; column + kWidth <= product.columns; column += kWidth) {
    Index row = 0;
    for (; row + kTileRows <= product.rows; row += kTileRows)
      subtract_tile<Vector, kTileRows, kVectors>(product, row, column);
    for (; row < product.rows; ++row) subtract_tile<Vector, 1, kVectors>(product, row, column);
  }
}

template <class Vector>
[[gnu::always_inline]] inline void subtract_in_vectors(const Product product) {
  Index column = 0;
  subtract_panels<Vector, kTileVectors>(product, column);
  subtract_panels<Vector, 1>(product, column);
  subtract_panels<double, 1>(product, column);
}

#if defined(__x86_64__)
[[gnu::target("avx512f")]] void subtract_on_avx512(const Product& product) {
  subtract_in_vectors<EightLanes>(product);
}
[[gnu::target("avx2,fma")]] void subtract_on_avx2(const Product& product) {
  subtract_in_vectors<FourLanes>(product);
}
#endif

void subtract_on_this_cpu(const Product& product) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512f")) return subtract_on_avx512(product);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return subtract_on_avx2(product);
#endif
  subtract_in_vectors<TwoLanes>(product);
}

void subtract(View& out, const double* left, Index row_stride, Index depth_stride, const ConstView& right) {
  // A panel of the right operand stays in the first-level cache.
  constexpr Index kDepth = 64;
  for (Index k = 0; out.size() > 0 && k < right.rows(); k += kDepth) {
    subtract_on_this_cpu({out.rows(), std::min(kDepth, right.rows() - k), out.cols(), left + k * depth_stride,
                          right.row(k).data(), out.data(), row_stride, depth_stride, right.outerStride(),
                          out.outerStride()});
  }
}

/// In whole tiles where it can be.
Index half_of(Index size) { return size >= 16 ? (size + 8) / 16 * 8 : size / 2; }

}  // namespace

void subtract_product(View out, const ConstView& left, const ConstView& right) {
  subtract(out, left.data(), left.outerStride(), 1, right);
}

void subtract_transposed_product(View out, const ConstView& left, const ConstView& right) {
  subtract(out, left.data(), 1, left.outerStride(), right);
}

void subtract_gram(View out, const ConstView& columns) {
  constexpr Index kStrip = 24;
  for (Index first = 0; columns.rows() > 0 && first < out.cols(); first += kStrip) {
    const Index width = std::min(kStrip, out.cols() - first), rows = first + width;
    subtract_transposed_product(out.block(0, first, rows, width), columns.leftCols(rows),
                                columns.middleCols(first, width));
  }
}

void factorize(View gram) {
  if (gram.rows() <= 1) {
    gram = gram.cwiseSqrt();
    return;
  }
  const Index first = half_of(gram.rows()), second = gram.rows() - first;
  factorize(gram.topLeftCorner(first, first));
  substitute_forward(gram.topLeftCorner(first, first), gram.topRightCorner(first, second));
  subtract_gram(gram.bottomRightCorner(second, second), gram.topRightCorner(first, second));
  factorize(gram.bottomRightCorner(second, second));
}

void substitute_forward(const ConstView& upper, View columns) {
  if (columns.rows() == 1) columns *= 1 / upper(0, 0);
  if (columns.rows() <= 1 || columns.cols() == 0) return;
  const Index first = half_of(upper.rows()), second = upper.rows() - first;
  substitute_forward(upper.topLeftCorner(first, first), columns.topRows(first));
  subtract_transposed_product(columns.bottomRows(second), upper.topRightCorner(first, second),
                              columns.topRows(first));
  substitute_forward(upper.bottomRightCorner(second, second), columns.bottomRows(second));
}

void substitute_back(const ConstView& upper, View columns) {
  if (columns.rows() == 1) columns *= 1 / upper(0, 0);
  if (columns.rows() <= 1 || columns.cols() == 0) return;
  const Index first = half_of(upper.rows()), second = upper.rows() - first;
  substitute_back(upper.bottomRightCorner(second, second), columns.bottomRows(second));
  subtract_product(columns.topRows(first), upper.topRightCorner(first, second), columns.bottomRows(second));
  substitute_back(upper.topLeftCorner(first, first), columns.topRows(first));
}

}  // namespace tidegate::regression
