// The primitives that arithmetic.inc builds on.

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

template <class V>
TIDEGATE_MATH V clamp(V x, float low, float high) {
  return each(
      [=](Vector part)
          TIDEGATE_LAMBDA { return at_least(at_most(part, splat<Vector>(high)), splat<Vector>(low)); },
      x);
}

/// Adding this rounds to an integer, and leaves it in the low bits with the exponent's bias added.
inline constexpr double kRounder = 12582912.0 + 127;

/// 2 to the integer that a sum with kRounder holds.
template <class V>
TIDEGATE_MATH V power_of_two(V rounded) {
  return each(
      [](Vector part)
          TIDEGATE_LAMBDA { return hn::BitCast(Floats(), hn::ShiftLeft<23>(hn::BitCast(Words(), part))); },
      rounded);
}

/// A minimax fit of (2^f - 1) / f on [-0.5, 0.5]; the relative error of 2^f - 1 is under 5e-7.
template <class V>
TIDEGATE_MATH V exp2_series(V f) {
  V series = splat<V>(0.0013333538);
  series = mul_add(series, f, splat<V>(0.0096662454));
  series = mul_add(series, f, splat<V>(0.0555050021));
  series = mul_add(series, f, splat<V>(0.2402235134));
  series = mul_add(series, f, splat<V>(0.6931471435));
  return series;
}

/// exp(factor * x) = power * (1 + excess), where power is a power of two.
template <class V>
struct SplitExp {
  V power, excess;
};

/// The caller keeps factor * x within ±87. Highway's Exp takes twice the operations, and gates are a tenth of
/// a GRU's time.
template <class V>
TIDEGATE_MATH SplitExp<V> split_exp(V x, double factor) {
  const V to_base_2 = splat<V>(factor * std::numbers::log2e), rounder = splat<V>(kRounder);
  const V rounded = mul_add(x, to_base_2, rounder);
  const V f = mul_add(x, to_base_2, rounder - rounded);
  return {power_of_two(rounded), exp2_series(f) * f};
}

/// 2^x, for the weights of a softmax. Exactly zero below -126.5.
TIDEGATE_MATH Vector exp2_of_nonpositive(Vector x) {
  const Vector rounder = splat<Vector>(kRounder), bounded = at_least(x, splat<Vector>(-127));
  const Vector rounded = bounded + rounder, f = bounded - (rounded - rounder);
  return power_of_two(rounded) * mul_add(exp2_series(f), f, splat<Vector>(1));
}

/// Exactly zero below -88 and infinite above 88.4, where the power's exponent field is 0 and 255.
TIDEGATE_MATH Vector exp(Vector x) {
  const auto [power, excess] = split_exp(clamp(x, -88, 88.7F), 1);
  return power * (excess + splat<Vector>(1));
}

template <class V>
TIDEGATE_MATH V sigmoid(V x) {
  const V one = splat<V>(1);
  const auto [power, excess] = split_exp(clamp(x, -87, 87), -1);
  return one / mul_add(power, excess, power + one);
}

/// Through exp(2x) - 1, which keeps small results accurate.
template <class V>
TIDEGATE_MATH V tanh(V x) {
  const auto [power, excess] = split_exp(clamp(x, -10, 10), 2);
  const V exp_minus_one = mul_add(power, excess, power - splat<V>(1));
  return exp_minus_one / (exp_minus_one + splat<V>(2));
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
