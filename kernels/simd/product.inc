// The one register-blocked product behind the GRU and linear layers. Widths here are whole vectors.

/// A tile's sums, one row of the right operand and one broadcast fill the registers: 16 on AVX2, else 32.
inline constexpr Index kTileRows = HWY_TARGET == HWY_AVX2 ? 4 : 8;
inline constexpr Index kTileVectors = 3;
inline constexpr Index kTileWidth = kTileVectors * kLanes;

/// Row i of the operand starts at data + i * stride. A stride of zero repeats one row, as for a bias.
template <class Float>
struct RowsOf {
  Float* data = nullptr;
  Index stride = 0;

  Float* operator[](Index row) const { return data + row * stride; }
  RowsOf from(Index row, Index column) const {
    return {data != nullptr ? (*this)[row] + column : data, stride};
  }
  operator RowsOf<const float>() const { return {data, stride}; }
};
using Rows = RowsOf<float>;
using ConstRows = RowsOf<const float>;

/// The operand whose elements are broadcast. Any strides will do, so a transpose is free.
struct Left {
  const float* data;
  Index row_stride, depth_stride;

  Left from(Index row, Index depth) const {
    return {data + row * row_stride + depth * depth_stride, row_stride, depth_stride};
  }
};

TIDEGATE_MATH Left as_left(ConstRows rows) { return {rows.data, rows.stride, 1}; }
TIDEGATE_MATH Left as_transposed_left(ConstRows rows) { return {rows.data, 1, rows.stride}; }

/// out = start + left * right, for one tile; a null start is zero.
struct Tile {
  Index depth;
  Left left;
  ConstRows right, start;
  Rows out;
};

template <int kRows, int kVectors>
HWY_NOINLINE void multiply_tile(const Tile& tile) {
  Vector sums[kRows][kVectors];
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    HWY_UNROLL(3)
    for (int v = 0; v < kVectors; ++v) {
      sums[i][v] = tile.start.data != nullptr ? load(tile.start[i] + v * kLanes) : hn::Zero(Floats());
    }
  }
  const Left left = tile.left;
  const ConstRows right = tile.right;
  const Index depth = tile.depth;
  Index k = 0;
  do {
    Vector columns[kVectors];
    HWY_UNROLL(3)
    for (int v = 0; v < kVectors; ++v) columns[v] = load(right[k] + v * kLanes);
    HWY_UNROLL(8)
    for (int i = 0; i < kRows; ++i) {
      const Vector factor = hn::Set(Floats(), *left.from(i, k).data);
      HWY_UNROLL(3)
      for (int v = 0; v < kVectors; ++v) sums[i][v] = hn::MulAdd(factor, columns[v], sums[i][v]);
    }
  } while (++k < depth);
  const Rows out = tile.out;
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    HWY_UNROLL(3)
    for (int v = 0; v < kVectors; ++v) store(sums[i][v], out[i] + v * kLanes);
  }
}

template <size_t... kShapes>
constexpr auto tile_table(std::index_sequence<kShapes...>) {
  return std::array{&multiply_tile<kShapes / kTileVectors + 1, kShapes % kTileVectors + 1>...};
}

TIDEGATE_MATH void multiply_tile(Index rows, Index vectors, const Tile& tile) {
  static constexpr auto kTiles = tile_table(std::make_index_sequence<kTileRows * kTileVectors>());
  kTiles[(rows - 1) * kTileVectors + vectors - 1](tile);
}

/// Walks [0, total) in pieces of at most `largest`. The last two share what is left, since a sliver runs
/// slowly.
struct Pieces {
  Index total, largest;
  Index first = 0;
  Index size = next_size();

  Index next_size() const {
    const Index rest = total - first;
    return rest <= largest ? rest : std::min(largest, (rest + 1) / 2);
  }
  explicit operator bool() const { return first < total; }
  void operator++() {
    first += size;
    size = next_size();
  }
};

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

/// Rows that will be wanted soon. A product asks the cache for a few before each tile, so that they arrive
/// while it computes; asked for all at once, they would stall it.
class Lookahead {
 public:
  explicit Lookahead(Index width) : width_(width) {}

  void add(ConstRows rows, Index count) { arrays_[added_++] = {rows, count}; }

  TIDEGATE_MATH void advance() {
    if (array_ == added_) return;
    const auto [rows, count] = arrays_[array_];
    const Index end = std::min(row_ + kTileRows, count);
    for (Index row = row_; row < end; ++row) {
      for (Index i = 0; i < width_; i += kLine) __builtin_prefetch(rows[row] + i, 0, 2);
    }
    row_ = end < count ? end : 0;
    if (row_ == 0) ++array_;
  }

 private:
  std::array<std::pair<ConstRows, Index>, 8> arrays_;
  Index width_, added_ = 0, array_ = 0, row_ = 0;
};

/// One panel's share of a product, for any number of rows.
inline void multiply_panel(Index rows, Index vectors, const Tile& whole, Lookahead* ahead = nullptr) {
  for (Pieces part{rows, kTileRows}; part; ++part) {
    if (ahead != nullptr) ahead->advance();
    multiply_tile(part.size, vectors,
                  {whole.depth, whole.left.from(part.first, 0), whole.right, whole.start.from(part.first, 0),
                   whole.out.from(part.first, 0)});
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
  const Index whole_rows = rows & ~3, whole_columns = columns & ~3;
  for (Index j = 0; j < whole_columns; j += 4) {
    for (Index i = 0; i < whole_rows; i += 4) {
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
  for (Index i = 0; i < rows; ++i) {
    for (Index j = i < whole_rows ? whole_columns : 0; j < columns; ++j) to[j][i] = from[i][j];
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
