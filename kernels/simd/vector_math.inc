// The vector type of the current instruction set, and the primitives that arithmetic.inc builds on.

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

template <class V>
TIDEGATE_MATH V splat(double value) {
  if constexpr (std::is_arithmetic_v<V>) {
    return static_cast<V>(value);
  } else {
    return hn::Set(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(value));
  }
}

TIDEGATE_MATH Vector load(const float* from) { return hn::LoadU(Floats(), from); }
TIDEGATE_MATH void store(Vector value, float* to) { hn::StoreU(value, Floats(), to); }

/// Reads min(count, kLanes) floats; the other lanes are zero.
TIDEGATE_MATH Vector load(const float* from, Index count) {
  if (HWY_LIKELY(count >= kLanes)) return load(from);
#if HWY_MEM_OPS_MIGHT_FAULT
  float lanes[kLanes] = {};
  for (Index i = 0; i < kLanes; ++i) lanes[i] = i < count ? from[i] : 0;
  return load(lanes);
#else
  return hn::MaskedLoad(hn::FirstN(Floats(), count), Floats(), from);
#endif
}

/// Writes min(count, kLanes) floats.
TIDEGATE_MATH void store(Vector value, float* to, Index count) {
  if (HWY_LIKELY(count >= kLanes)) return store(value, to);
#if HWY_MEM_OPS_MIGHT_FAULT
  float lanes[kLanes];
  store(value, lanes);
  for (Index i = 0; i < kLanes; ++i) {
    if (i < count) to[i] = lanes[i];
  }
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

TIDEGATE_MATH Vector if_positive(Vector x, Vector positive, Vector otherwise) {
  return hn::IfThenElse(x > hn::Zero(Floats()), positive, otherwise);
}

template <int kBits>
TIDEGATE_MATH WordVector shift_right(WordVector bits) {
  return hn::ShiftRight<kBits>(bits);
}

// These pass NaN through: x86 returns the second operand when either is NaN.
#if HWY_ARCH_X86
TIDEGATE_MATH Vector at_least(Vector x, Vector low) { return hn::Max(low, x); }
TIDEGATE_MATH Vector at_most(Vector x, Vector high) { return hn::Min(high, x); }
#else
TIDEGATE_MATH Vector at_least(Vector x, Vector low) { return hn::IfThenElse(x < low, low, x); }
TIDEGATE_MATH Vector at_most(Vector x, Vector high) { return hn::IfThenElse(x > high, high, x); }
#endif

TIDEGATE_MATH Vector clamp(Vector x, float low, float high) {
  return at_least(at_most(x, splat<Vector>(high)), splat<Vector>(low));
}

/// Adding this rounds to an integer, and leaves it in the low bits with the exponent's bias added.
inline constexpr double kRounder = 12582912.0 + 127;

/// 2 to the integer that a sum with kRounder holds.
TIDEGATE_MATH Vector power_of_two(Vector rounded) {
  return hn::BitCast(Floats(), hn::ShiftLeft<23>(hn::BitCast(Words(), rounded)));
}

/// A minimax fit of (2^f - 1) / f on [-0.5, 0.5]; the relative error of 2^f - 1 is under 5e-7.
TIDEGATE_MATH Vector exp2_series(Vector f) {
  Vector series = splat<Vector>(0.0013333538);
  series = hn::MulAdd(series, f, splat<Vector>(0.0096662454));
  series = hn::MulAdd(series, f, splat<Vector>(0.0555050021));
  series = hn::MulAdd(series, f, splat<Vector>(0.2402235134));
  series = hn::MulAdd(series, f, splat<Vector>(0.6931471435));
  return series;
}

/// exp(factor * x) = power * (1 + excess), where power is a power of two.
struct SplitExp {
  Vector power, excess;
};

/// The caller keeps factor * x within ±87. Highway's Exp takes twice the operations, and gates are a tenth of
/// a GRU's time.
TIDEGATE_MATH SplitExp split_exp(Vector x, double factor) {
  const Vector to_base_2 = splat<Vector>(factor * std::numbers::log2e), rounder = splat<Vector>(kRounder);
  const Vector rounded = hn::MulAdd(x, to_base_2, rounder);
  const Vector f = hn::MulAdd(x, to_base_2, rounder - rounded);
  return {power_of_two(rounded), exp2_series(f) * f};
}

/// 2^x, for the weights of a softmax. Exactly zero below -126.5.
TIDEGATE_MATH Vector exp2_of_nonpositive(Vector x) {
  const Vector rounder = splat<Vector>(kRounder), bounded = at_least(x, splat<Vector>(-127));
  const Vector rounded = bounded + rounder, f = bounded - (rounded - rounder);
  return power_of_two(rounded) * hn::MulAdd(exp2_series(f), f, splat<Vector>(1));
}

/// Exactly zero below -88 and infinite above 88.4, where the power's exponent field is 0 and 255.
TIDEGATE_MATH Vector exp(Vector x) {
  const auto [power, excess] = split_exp(clamp(x, -88, 88.7F), 1);
  return power * (excess + splat<Vector>(1));
}

TIDEGATE_MATH Vector sigmoid(Vector x) {
  const Vector one = splat<Vector>(1);
  const auto [power, excess] = split_exp(clamp(x, -87, 87), -1);
  return one / hn::MulAdd(power, excess, power + one);
}

/// Through exp(2x) - 1, which keeps small results accurate.
TIDEGATE_MATH Vector tanh(Vector x) {
  const auto [power, excess] = split_exp(clamp(x, -10, 10), 2);
  const Vector exp_minus_one = hn::MulAdd(power, excess, power - splat<Vector>(1));
  return exp_minus_one / (exp_minus_one + splat<Vector>(2));
}

/// Abramowitz and Stegun 7.1.26, within 1.5e-7.
TIDEGATE_MATH Vector erf(Vector x) {
  const Vector one = splat<Vector>(1);
  const Vector t = one / hn::MulAdd(hn::Abs(x), splat<Vector>(0.3275911), one);
  Vector series = splat<Vector>(1.061405429);
  for (const double coefficient : {-1.453152027, 1.421413741, -0.284496736, 0.254829592}) {
    series = hn::MulAdd(series, t, splat<Vector>(coefficient));
  }
  return hn::CopySign(hn::NegMulAdd(series * t, exp(hn::Neg(x * x)), one), x);
}

/// Lane by lane: only losses take logarithms, and Highway's Log is undefined at zero and below.
HWY_NOINLINE Vector log(Vector x) {
  float lanes[kLanes];
  store(x, lanes);
  for (float& lane : lanes) lane = std::log(lane);
  return load(lanes);
}

TIDEGATE_MATH Vector sqrt(Vector x) { return hn::Sqrt(x); }
