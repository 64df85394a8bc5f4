// Products of any size, and the packing of their right operands.

/// The operand that is read as vectors: plain rows, or panels of up to kTileVectors laid one after another.
struct Right {
  const float* data;
  Index row_stride;    ///< of plain rows
  Index packed_depth;  ///< of panels; 0 for plain rows

  ConstRows panel(const Pieces& vectors) const {
    if (packed_depth == 0) return {data + vectors.first * kLanes, row_stride};
    return {data + vectors.first * kLanes * packed_depth, vectors.size * kLanes};
  }
};

TIDEGATE_MATH Right as_right(ConstRows rows) { return {rows.data, rows.stride, 0}; }
TIDEGATE_MATH Right packed_right(const float* panels, Index depth) { return {panels, 0, depth}; }

/// One panel's share of a product, for any number of rows.
inline void multiply_panel(Index rows, Index vectors, const Tile& whole, Lookahead* ahead = nullptr) {
#if HWY_TARGET == HWY_AVX3
  if (gains_from_bfloat16(rows, whole.depth)) return multiply_panel_in_bfloat16(rows, vectors, whole, ahead);
#endif
  for (Pieces part{rows, kTileRows}; part; ++part) {
    multiply_tile(part.size, vectors,
                  {whole.depth, whole.left.from(part.first, 0), whole.right, whole.start.from(part.first, 0),
                   whole.out.from(part.first, 0)},
                  ahead);
  }
}

/// out[rows, width] = start + left[rows, depth] * right[depth, width], with width rounded up to whole
/// vectors.
inline void multiply(Index rows, Index depth, Index width, Left left, Right right, ConstRows start, Rows out,
                     Lookahead* ahead = nullptr) {
  for (Pieces vectors{ceil_div(width, kLanes), kTileVectors}; vectors; ++vectors) {
    const Index column = vectors.first * kLanes;
    multiply_panel(rows, vectors.size,
                   {depth, left, right.panel(vectors), start.from(0, column), out.from(0, column)}, ahead);
  }
}

/// to[j][i] = from[i][j]
inline void transpose(ConstRows from, Index rows, Index columns, Rows to) {
  const hn::FixedTag<float, 4> quad;
  const hn::FixedTag<uint64_t, 2> pairs;
  if (rows < 4 || columns < 4) {
    for (Index i = 0; i < rows; ++i) {
      for (Index j = 0; j < columns; ++j) to[j][i] = from[i][j];
    }
    return;
  }
  // The last blocks may overlap those before them.
  for (Index column = 0; column < columns; column += 4) {
    for (Index row = 0; row < rows; row += 4) {
      const Index i = std::min(row, rows - 4), j = std::min(column, columns - 4);
      const auto a = hn::LoadU(quad, from[i] + j), b = hn::LoadU(quad, from[i + 1] + j);
      const auto c = hn::LoadU(quad, from[i + 2] + j), d = hn::LoadU(quad, from[i + 3] + j);
      const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(quad, a, b));
      const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(quad, c, d));
      const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(quad, a, b));
      const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(quad, c, d));
      hn::StoreU(hn::BitCast(quad, hn::InterleaveLower(pairs, ab_low, cd_low)), quad, to[j] + i);
      hn::StoreU(hn::BitCast(quad, hn::InterleaveUpper(pairs, ab_low, cd_low)), quad, to[j + 1] + i);
      hn::StoreU(hn::BitCast(quad, hn::InterleaveLower(pairs, ab_high, cd_high)), quad, to[j + 2] + i);
      hn::StoreU(hn::BitCast(quad, hn::InterleaveUpper(pairs, ab_high, cd_high)), quad, to[j + 3] + i);
    }
  }
}

/// Copies matrix[depth, columns] into panels, padded with zeros. `rows_in_all` is the depth of the whole
/// operand, of which this is rows [first_row, first_row + depth).
inline void pack_panels(const Matrix& matrix, Index depth, Index columns, float* panels, Index rows_in_all,
                        Index first_row = 0) {
  for (Pieces vectors{ceil_div(columns, kLanes), kTileVectors}; vectors; ++vectors) {
    const Index first = vectors.first * kLanes, width = vectors.size * kLanes;
    const Index count = std::min(width, columns - first);
    const Rows to{panels + first * rows_in_all + first_row * width, width};
    const float* from = as<float>(matrix.data) + first * matrix.column_stride;
    if (matrix.column_stride == 1) {
      for (Index k = 0; k < depth; ++k) copy_padded(from + k * matrix.row_stride, count, to[k]);
    } else {
      if (count < width) std::fill_n(to.data, depth * width, 0.0F);
      transpose({from, matrix.column_stride}, count, depth, to);
    }
  }
}
