// The primitives that arithmetic.inc builds on, for float and double, on the host or a device.
// Include it inside a back end's namespace, after <cmath> and a definition of TIDEGATE_MATH.

template <class T>
TIDEGATE_MATH T splat(double value) {
  return static_cast<T>(value);
}

/// `positive` where x > 0, else `otherwise`.
template <class T>
TIDEGATE_MATH T if_positive(T x, T positive, T otherwise) {
  return x > 0 ? positive : otherwise;
}

template <class T>
TIDEGATE_MATH T sigmoid(T x) {
  return 1 / (1 + std::exp(-x));
}

using std::erf;
using std::exp;
using std::log;
using std::sqrt;
using std::tanh;
