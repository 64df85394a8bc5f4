#pragma once

// Turns shapes into the extents and strides of Copy, Binary and Reduce calls.

#include <tidegate/core/operation.hpp>

namespace tidegate {

/// An array as seen along the axes of some loop.
struct Operand {
  const void* data;
  std::vector<Index> strides;
  Index offset = 0;
};

/// A dense array of `shape` in a loop of `rank` axes: aligned at the last axis, and repeated where its size
/// is 1.
Operand dense_operand(const void* data, const Shape& shape, size_t rank);

kernels::Copy copy_call(const Shape& extent, const Operand& from, const Operand& to);
kernels::Binary binary_call(kernels::BinaryOp op, const Shape& extent, const Operand& left,
                            const Operand& right, void* out);

/// Sums the axes [first, end) of a dense array.
kernels::Reduce reduce_call(const Shape& shape, Index first, Index end, const void* x, void* out);

}  // namespace tidegate
