// The one register-blocked tile behind every product. Widths here are whole vectors.

/// A tile's sums, one row of the right operand and one broadcast fill the registers: 16 on AVX2, else 32.
inline constexpr Index kTileRows = HWY_TARGET == HWY_AVX2 ? 4 : 8;
inline constexpr Index kTileVectors = 3;
inline constexpr Index kTileWidth = kTileVectors * kLanes;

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

/// sum + left * right in each lane.
struct FloatProduct {
  TIDEGATE_MATH static Vector add(Vector left, Vector right, Vector sum) {
    return hn::MulAdd(left, right, sum);
  }
};

template <class Product, int kRows, int kVectors>
HWY_NOINLINE void multiply_tile(const Tile& tile, const Lines& wanted) {
  Vector sums[kRows][kVectors];
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    HWY_UNROLL(3)
    for (int v = 0; v < kVectors; ++v) {
      sums[i][v] = tile.start.data != nullptr ? load(tile.start[i] + v * kLanes) : hn::Zero(Floats());
    }
  }
  Left left = tile.left;
  ConstRows right = tile.right;
  const auto add_products = [&]() TIDEGATE_LAMBDA {
    Vector columns[kVectors];
    HWY_UNROLL(3)
    for (int v = 0; v < kVectors; ++v) columns[v] = load(right.data + v * kLanes);
    HWY_UNROLL(8)
    for (int i = 0; i < kRows; ++i) {
      const Vector factor = hn::Set(Floats(), left.data[i * left.row_stride]);
      HWY_UNROLL(3)
      for (int v = 0; v < kVectors; ++v) sums[i][v] = Product::add(factor, columns[v], sums[i][v]);
    }
    left.data += left.depth_stride;
    right.data += right.stride;
  };
  const float* line = wanted.first;
  for (Index k = wanted.count; k > 0; --k, line += wanted.stride) {
    __builtin_prefetch(line, 0, 2);
    add_products();
  }
  for (Index k = tile.depth - wanted.count; k > 0; --k) add_products();
  const Rows out = tile.out;
  HWY_UNROLL(8)
  for (int i = 0; i < kRows; ++i) {
    HWY_UNROLL(3)
    for (int v = 0; v < kVectors; ++v) store(sums[i][v], out[i] + v * kLanes);
  }
}

template <class Product, size_t... kShapes>
constexpr auto tile_table(std::index_sequence<kShapes...>) {
  return std::array{&multiply_tile<Product, kShapes / kTileVectors + 1, kShapes % kTileVectors + 1>...};
}

template <class Product = FloatProduct>
TIDEGATE_MATH void multiply_tile(Index rows, Index vectors, const Tile& tile, Lookahead* ahead = nullptr) {
  static constexpr auto kTiles = tile_table<Product>(std::make_index_sequence<kTileRows * kTileVectors>());
  kTiles[(rows - 1) * kTileVectors + vectors - 1](tile, ahead != nullptr ? ahead->take(tile.depth) : Lines());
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
