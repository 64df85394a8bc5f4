// The vector type of the current instruction set, and how it is loaded and stored.

using Floats = hn::ScalableTag<float>;
using Words = hn::RebindToUnsigned<Floats>;
using Vector = hn::Vec<Floats>;
using WordVector = hn::Vec<Words>;

inline constexpr Index kLanes = hn::MaxLanes(Floats());
inline constexpr Index kLine = 16;  // floats in a cache line

constexpr Index ceil_div(Index count, Index unit) { return (count + unit - 1) / unit; }
constexpr Index round_up(Index count, Index unit) { return ceil_div(count, unit) * unit; }

/// A row stride of an odd number of cache lines, so that a column spreads over all sets of the cache.
constexpr Index spread_stride(Index width) { return (ceil_div(width, kLine) | 1) * kLine; }

/// Hands out consecutive parts of a buffer. With no buffer it only measures, so that a layout is written
/// once.
struct Carver {
  float* base = nullptr;
  Index used = 0;

  float* take(Index count) {
    const Index offset = std::exchange(used, used + round_up(count, kLine));
    return base != nullptr ? base + offset : nullptr;
  }
};

/// Vectors that go through a formula in step. The processor looks too few instructions ahead to overlap long
/// chains of arithmetic by itself.
template <Index kCount>
struct Bundle {
  static constexpr Index kSize = kCount;
  Vector parts[kCount];
};

template <class V>
concept Bundled = requires(V bundle) { bundle.parts; };

/// The bundle whose part i is make(i).
template <Index kCount, class Make>
TIDEGATE_MATH Bundle<kCount> bundle_of(Make make) {
  Bundle<kCount> bundle;
  HWY_UNROLL(4)
  for (Index i = 0; i < kCount; ++i) bundle.parts[i] = make(i);
  return bundle;
}

/// Applies a function of vectors to vectors, or to each part of bundles.
template <class Function, class V, class... More>
TIDEGATE_MATH V each(Function function, V first, More... more) {
  if constexpr (Bundled<V>) {
    return bundle_of<V::kSize>([&](Index i)
                                   TIDEGATE_LAMBDA { return function(first.parts[i], more.parts[i]...); });
  } else {
    return function(first, more...);
  }
}

#define TIDEGATE_BUNDLE_OPERATOR(sign)                                                     \
  template <Bundled V>                                                                     \
  TIDEGATE_MATH V operator sign(V left, V right) {                                         \
    return each([](Vector a, Vector b) TIDEGATE_LAMBDA { return a sign b; }, left, right); \
  }
TIDEGATE_BUNDLE_OPERATOR(+)
TIDEGATE_BUNDLE_OPERATOR(-)
TIDEGATE_BUNDLE_OPERATOR(*)
TIDEGATE_BUNDLE_OPERATOR(/)
#undef TIDEGATE_BUNDLE_OPERATOR

template <class V>
TIDEGATE_MATH V mul_add(V x, V factor, V addend) {
  return each([](Vector a, Vector b, Vector c) TIDEGATE_LAMBDA { return hn::MulAdd(a, b, c); }, x, factor,
              addend);
}

template <class V>
TIDEGATE_MATH V splat(double value) {
  if constexpr (std::is_arithmetic_v<V>) {
    return static_cast<V>(value);
  } else if constexpr (Bundled<V>) {
    return bundle_of<V::kSize>([=](Index) TIDEGATE_LAMBDA { return splat<Vector>(value); });
  } else {
    return hn::Set(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(value));
  }
}

TIDEGATE_MATH Vector load(const float* from) { return hn::LoadU(Floats(), from); }
TIDEGATE_MATH void store(Vector value, float* to) { hn::StoreU(value, Floats(), to); }

/// Without masks that are safe at a page's end, fewer floats than `tag` holds are moved in a half, a quarter
/// and so on. A detour through memory would stall the load that follows.
template <class Tag>
TIDEGATE_MATH hn::Vec<Tag> load_pieces(Tag tag, const float* from, Index count) {
  constexpr Index kHalf = hn::MaxLanes(Tag()) / 2;
  if constexpr (kHalf == 0) {
    return hn::Zero(tag);
  } else {
    const hn::Half<Tag> half;
    const auto rest = load_pieces(half, from + (count & kHalf), count);
    return (count & kHalf) != 0 ? hn::Combine(tag, rest, hn::LoadU(half, from))
                                : hn::Combine(tag, hn::Zero(half), rest);
  }
}

template <class Tag>
TIDEGATE_MATH void store_pieces(hn::Vec<Tag> value, Tag, float* to, Index count) {
  if constexpr (constexpr Index kHalf = hn::MaxLanes(Tag()) / 2; kHalf > 0) {
    const hn::Half<Tag> half;
    auto rest = hn::LowerHalf(half, value);
    if ((count & kHalf) != 0) {
      hn::StoreU(rest, half, to);
      rest = hn::UpperHalf(half, value);
    }
    store_pieces(rest, half, to + (count & kHalf), count);
  }
}

/// Reads min(count, kLanes) floats; the other lanes are zero.
TIDEGATE_MATH Vector load(const float* from, Index count) {
  if (HWY_LIKELY(count >= kLanes)) return load(from);
#if HWY_MEM_OPS_MIGHT_FAULT
  return load_pieces(Floats(), from, std::max<Index>(count, 0));
#else
  return hn::MaskedLoad(hn::FirstN(Floats(), count), Floats(), from);
#endif
}

/// Writes min(count, kLanes) floats.
TIDEGATE_MATH void store(Vector value, float* to, Index count) {
  if (HWY_LIKELY(count >= kLanes)) return store(value, to);
#if HWY_MEM_OPS_MIGHT_FAULT
  store_pieces(value, Floats(), to, std::max<Index>(count, 0));
#else
  hn::BlendedStore(value, hn::FirstN(Floats(), count), Floats(), to);
#endif
}

/// Copies `count` floats, and zeroes the rest of the last vector.
TIDEGATE_MATH void copy_padded(const float* from, Index count, float* to) {
  for (Index i = 0; i < count; i += kLanes) store(load(from + i, count - i), to + i);
}

/// The first `count` lanes of x, and `rest` in the others.
TIDEGATE_MATH Vector first_lanes(Vector x, Index count, Vector rest = hn::Zero(Floats())) {
  return count >= kLanes ? x : hn::IfThenElse(hn::FirstN(Floats(), count), x, rest);
}

TIDEGATE_MATH float sum_of_lanes(Vector x) { return hn::GetLane(hn::SumOfLanes(Floats(), x)); }

/// Calls visit(i, bundle) to cover [0, total). The bundle's type tells how many items it takes from i on.
template <class Visit>
TIDEGATE_MATH void for_each_bundle(Index total, Visit visit) {
  Index i = 0;
  for (; i + 4 <= total; i += 4) visit(i, Bundle<4>{});
  if (total - i >= 2) visit(i, Bundle<2>{});
  if (total % 2 == 1) visit(total - 1, Bundle<1>{});
}

/// Part i is at from + i * stride.
template <Bundled V>
TIDEGATE_MATH V load(const float* from, Index stride) {
  return bundle_of<V::kSize>([=](Index i) TIDEGATE_LAMBDA { return load(from + i * stride); });
}

template <Index kCount>
TIDEGATE_MATH void store(Bundle<kCount> bundle, float* to, Index stride, Index count = kLanes) {
  HWY_UNROLL(4)
  for (Index i = 0; i < kCount; ++i) store(bundle.parts[i], to + i * stride, count);
}

/// Row i of a matrix starts at data + i * stride. A stride of zero repeats one row, as for a bias.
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
