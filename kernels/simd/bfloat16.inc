// Products whose operands are rounded to bfloat16 and whose sums stay float, on AVX512-BF16. Two neighbours
// in depth share the place of one float, so the same tile serves at half the depth. The two instructions are
// in assembly, since Highway has no target for them.

/// Set while a call of the bfloat16 kernels runs.
inline thread_local bool rounds_products = false;

/// In a smaller product, rounding the operands would take longer than it saves.
TIDEGATE_MATH bool gains_from_bfloat16(Index rows, Index depth) {
  return rounds_products && rows >= kTileRows && depth >= kLanes;
}

struct PairProduct {
  TIDEGATE_MATH static Vector add(Vector left, Vector right, Vector sum) {
    asm("vdpbf16ps %2, %1, %0" : "+v"(sum.raw) : "v"(left.raw), "v"(right.raw));
    return sum;
  }
};

/// The 32 floats in order, each rounded to the nearest bfloat16.
TIDEGATE_MATH Vector narrowed(Vector low, Vector high) {
  Vector both;
  asm("vcvtne2ps2bf16 %2, %1, %0" : "=v"(both.raw) : "v"(high.raw), "v"(low.raw));
  return both;
}

/// to[k / 2][i] holds from[k][i] and from[k + 1][i].
TIDEGATE_MATH void pair_rows(ConstRows from, Index depth, Index width, Rows to) {
  const WordVector lane = hn::Iota(Words(), 0),
                   order = lane | hn::ShiftLeft<16>(lane + splat<WordVector>(kLanes));
  const auto paired = [&](Vector even, Vector odd) TIDEGATE_LAMBDA {
    return Vector{_mm512_castsi512_ps(
        _mm512_permutexvar_epi16(order.raw, _mm512_castps_si512(narrowed(even, odd).raw)))};
  };
  for (Index i = 0; i < width; i += kLanes) {
    const auto inside = hn::FirstN(Floats(), std::min(kLanes, width - i));
    const auto row = [&](Index k) TIDEGATE_LAMBDA { return hn::MaskedLoad(inside, Floats(), from[k] + i); };
    for (Index k = 0; k < depth / 2; ++k) store(paired(row(2 * k), row(2 * k + 1)), to[k] + i);
    if (depth % 2 == 1) store(paired(row(depth - 1), hn::Zero(Floats())), to[depth / 2] + i);
  }
}

inline constexpr Index kPairedDepth = 256, kPairs = kPairedDepth / 2;

/// Rounds a tile's left operand into `pairs`, in the storage order that it has.
TIDEGATE_MATH Left pair_left(Left left, Index rows, Index depth, float* pairs) {
  if (left.depth_stride != 1) {
    pair_rows({left.data, left.depth_stride}, depth, rows, {pairs, kLanes});
    return {pairs, 1, kLanes};
  }
  for (Index k = 0; k < depth; k += 2 * kLanes) {
    const auto low = hn::FirstN(Floats(), std::min(depth - k, kLanes)),
               high = hn::FirstN(Floats(), std::clamp<Index>(depth - k - kLanes, 0, kLanes));
    for (Index row = 0; row < rows; ++row) {
      const float* from = left.from(row, k).data;
      store(narrowed(hn::MaskedLoad(low, Floats(), from), hn::MaskedLoad(high, Floats(), from + kLanes)),
            pairs + row * kPairs + k / 2);
    }
  }
  return {pairs, kPairs, 1};
}

HWY_NOINLINE void multiply_panel_in_bfloat16(Index rows, Index vectors, const Tile& whole, Lookahead* ahead) {
  HWY_ALIGN float left_pairs[kPairs * kLanes], right_pairs[kPairs * kTileWidth];
  const Rows right{right_pairs, kTileWidth};
  for (Pieces depth{whole.depth, kPairedDepth}; depth; ++depth) {
    pair_rows(whole.right.from(depth.first, 0), depth.size, vectors * kLanes, right);
    const ConstRows start = depth.first == 0 ? whole.start : ConstRows(whole.out);
    for (Pieces part{rows, kTileRows}; part; ++part) {
      const Left left =
          pair_left(whole.left.from(part.first, depth.first), part.size, depth.size, left_pairs);
      multiply_tile<PairProduct>(
          part.size, vectors,
          {ceil_div(depth.size, 2), left, right, start.from(part.first, 0), whole.out.from(part.first, 0)},
          ahead);
    }
  }
}
