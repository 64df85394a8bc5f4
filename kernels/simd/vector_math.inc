// The primitives that arithmetic.inc builds on.

template <class V>
TIDEGATE_MATH V if_positive(V x, V positive, V otherwise) {
  return each([](Vector a, Vector b, Vector c)
                  TIDEGATE_LAMBDA { return hn::IfThenElse(a > hn::Zero(Floats()), b, c); },
              x, positive, otherwise);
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

/// With its coefficients from the highest power down.
template <class V, class... Lower>
TIDEGATE_MATH V polynomial(V x, double highest, Lower... lower) {
  V sum = splat<V>(highest);
  ((sum = mul_add(sum, x, splat<V>(lower))), ...);
  return sum;
}

/// A minimax fit of (2^f - 1) / f on [-0.5, 0.5]; the relative error of 2^f - 1 is under 5e-7.
template <class V>
TIDEGATE_MATH V exp2_series(V f) {
  return polynomial(f, 0.0013333538, 0.0096662454, 0.0555050021, 0.2402235134, 0.6931471435);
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
template <class V>
TIDEGATE_MATH V exp(V x) {
  const auto [power, excess] = split_exp(clamp(x, -88, 88.7F), 1);
  return power * (excess + splat<V>(1));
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

/// A minimax ratio of polynomials, within 5e-7 with its rounding. It passes ±1 where erf rounds to that.
template <class V>
TIDEGATE_MATH V erf(V unbounded) {
  const V x = clamp(unbounded, -4.2F, 4.2F), square = x * x;
  const V above =
      polynomial(square, 2.06646828e-6, 2.85063176e-4, 0.00373838383, 0.0526681993, 0.189667687, 1.12837915);
  const V below = polynomial(square, 3.82700204e-5, 0.00115738557, 0.0149143524, 0.113819317, 0.501421393, 1);
  return clamp(x * above / below, -1, 1);
}

/// Highway's Log needs a finite, positive x. Of the others, all but zero have the logarithm that their root
/// is.
HWY_NOINLINE Vector log_of_vector(Vector x) {
  const Vector zero = hn::Zero(Floats()), infinity = splat<Vector>(INFINITY);
  return hn::IfThenElse(hn::And(x > zero, x < infinity), hn::Log(Floats(), x),
                        hn::IfThenElse(x == zero, hn::Neg(infinity), hn::Sqrt(x)));
}

template <class V>
TIDEGATE_MATH V log(V x) {
  return each(log_of_vector, x);
}

template <class V>
TIDEGATE_MATH V sqrt(V x) {
  return each([](Vector part) TIDEGATE_LAMBDA { return hn::Sqrt(part); }, x);
}
