#include <tidegate/core/detail/strides.hpp>

#include <algorithm>

namespace tidegate {
namespace {

/// Joins neighbouring axes that both operands walk evenly, so that the innermost loop is as long as it can
/// be.
void describe_loop(const Shape& shape, const Operand& first, const Operand& second,
                   Index (&extent)[kernels::kMaxRank], kernels::Strided& first_out,
                   kernels::Strided& second_out) {
  std::ranges::fill(extent, 1);
  first_out = {const_cast<void*>(first.data), first.offset};
  second_out = {const_cast<void*>(second.data), second.offset};
  int slot = kernels::kMaxRank;
  for (Index axis = std::ssize(shape) - 1; axis >= 0; --axis) {
    if (shape[axis] == 1) continue;
    const bool joins = slot < kernels::kMaxRank &&
                       first.strides[axis] == first_out.stride[slot] * extent[slot] &&
                       second.strides[axis] == second_out.stride[slot] * extent[slot];
    if (!joins) {
      --slot;
      first_out.stride[slot] = first.strides[axis];
      second_out.stride[slot] = second.strides[axis];
    }
    extent[slot] *= shape[axis];
  }
}

}  // namespace

Operand dense_operand(const void* data, const Shape& shape, size_t rank) {
  Operand operand{data, std::vector<Index>(rank)};
  Index stride = 1;
  for (size_t back = 1; back <= shape.size(); ++back) {
    const Index size = shape[shape.size() - back];
    operand.strides[rank - back] = size == 1 ? 0 : stride;
    stride *= size;
  }
  return operand;
}

kernels::Copy copy_call(const Shape& extent, const Operand& from, const Operand& to) {
  kernels::Copy call{};
  describe_loop(extent, from, to, call.extent, call.from, call.to);
  return call;
}

kernels::Binary binary_call(kernels::BinaryOp op, const Shape& extent, const Operand& left,
                            const Operand& right, void* out) {
  kernels::Binary call{.op = op, .out = out};
  describe_loop(extent, left, right, call.extent, call.left, call.right);
  return call;
}

kernels::Reduce reduce_call(const Shape& shape, Index first, Index end, const void* x, void* out) {
  const auto count = [&](Index from, Index to) {
    return element_count({shape.begin() + from, shape.begin() + to});
  };
  return {count(0, first), count(first, end), count(end, std::ssize(shape)), x, out};
}

}  // namespace tidegate
