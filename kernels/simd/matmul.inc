// MatMul for any shape and storage order, on the tiles of product.inc.

/// A block of the left operand and one panel of the right stay in the second-level cache.
inline constexpr Index kBlockRows = 96;
inline constexpr Index kBlockDepth = 256;

/// Rows that are longer than this collide in the cache, and are worth copying into panels.
inline constexpr Index kLongestPlainRow = 256;

/// The right operand's rows [depth.first, depth.first + depth.size), copied to `panels` if they need to be.
inline Right right_block(const MatMul& call, const Pieces& depth, float* panels) {
  if (call.packed_right != nullptr) return packed_right(as<float>(call.packed_right), depth.size);
  Matrix block = call.right;
  block.data = as<float>(block.data) + depth.first * block.row_stride;
  if (block.column_stride == 1 && call.columns % kLanes == 0 && block.row_stride <= kLongestPlainRow) {
    return as_right({as<float>(block.data), block.row_stride});
  }
  pack_panels(block, depth.size, call.columns, panels, depth.size);
  return packed_right(panels, depth.size);
}

/// Asks for part of a matrix, in either storage order.
inline void want_block(const Matrix& matrix, Index row, Index rows, Index column, Index columns,
                       Lookahead& ahead) {
  if (rows <= 0 || columns <= 0) return;
  const float* first = as<float>(matrix.data) + row * matrix.row_stride + column * matrix.column_stride;
  if (matrix.column_stride == 1) return ahead.add({first, matrix.row_stride}, rows, columns);
  ahead.add({first, matrix.column_stride}, columns, rows);
}

inline Lookahead operands_after(const MatMul& call, Pieces depth) {
  ++depth;
  Lookahead ahead;
  want_block(call.right, depth.first, depth.size, 0, call.columns, ahead);
  want_block(call.left, 0, call.rows, depth.first, depth.size, ahead);
  return ahead;
}

inline Lookahead rows_from(const MatMul& call, Index first) {
  const Index rows = std::min(kBlockRows, call.rows - first);
  Lookahead ahead;
  want_block(call.left, first, rows, 0, call.depth, ahead);
  want_block({call.out, call.columns, 1}, first, rows, 0, call.columns, ahead);
  return ahead;
}

struct MatMulScratch {
  MatMulScratch(const MatMul& call, Carver& scratch)
      : width(round_up(call.columns, kLanes)),
        panels(scratch.take(std::min(call.depth, kBlockDepth) * width)),
        bias(scratch.take(width)),
        padded_out(scratch.take(width > call.columns ? kBlockRows * width : 0)) {}

  Index width;
  float *panels, *bias, *padded_out;
};

inline Workspace workspace(const PackMatrix& call) {
  return {.packed = call.depth * round_up(call.columns, kLanes)};
}

inline Workspace workspace(const MatMul& call) {
  Carver scratch;
  const MatMulScratch layout(call, scratch);
  return {.scratch = scratch.used};
}

inline void run(const PackMatrix& call) {
  pack_panels(call.matrix, call.depth, call.columns, as<float>(call.packed), call.depth);
}

inline void run(const MatMul& call) {
  Carver carver{as<float>(call.scratch)};
  const MatMulScratch scratch(call, carver);
  const Index columns = call.columns;
  const bool packed = call.packed_right != nullptr, ragged = scratch.width > columns;
  const Left left{as<float>(call.left.data), call.left.row_stride, call.left.column_stride};
  if (call.bias != nullptr) copy_padded(as<float>(call.bias), columns, scratch.bias);

  for (Pieces depth{call.depth, packed ? call.depth : kBlockDepth}; depth; ++depth) {
    const Right right = right_block(call, depth, scratch.panels);
    Lookahead next_depth = operands_after(call, depth);
    for (Index first = 0; first < call.rows; first += kBlockRows) {
      const Index rows = std::min(kBlockRows, call.rows - first);
      const Rows out{as<float>(call.out) + first * columns, columns};
      const Rows sums = ragged ? Rows{scratch.padded_out, scratch.width} : out;
      ConstRows start{call.bias != nullptr ? scratch.bias : nullptr, 0};
      if (depth.first > 0) {
        start = sums;
        for (Index row = 0; ragged && row < rows; ++row) copy_padded(out[row], columns, sums[row]);
      }
      Lookahead next_rows = rows_from(call, first + kBlockRows);
      multiply(rows, depth.size, columns, left.from(first, depth.first), right, start, sums,
               call.depth > depth.size ? &next_depth : &next_rows);
      for (Index row = 0; ragged && row < rows; ++row) copy_scaled(sums[row], columns, 1, out[row]);
      if (call.activation != UnaryOp::identity && depth.first + depth.size == call.depth) {
        run(Unary{{call.activation}, rows * columns, out.data, out.data});
      }
    }
  }
}
