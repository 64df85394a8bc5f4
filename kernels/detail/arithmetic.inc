// The formulas of activations, losses, layers, dropout and the optimisers, written once for scalars, vectors
// and device code. Function attributes differ per back end, so this file has no guard: include it inside the
// back end's namespace, after TIDEGATE_MATH and the primitives listed in scalar_math.inc.

// ---- Element-wise functions ----

template <class V>
TIDEGATE_MATH V negated(V x) {
  return splat<V>(0) - x;
}

template <class V>
TIDEGATE_MATH V clamp_magnitude(V x, V limit) {
  return if_positive(x - limit, limit, if_positive(negated(limit) - x, negated(limit), x));
}

template <class V>
TIDEGATE_MATH V normal_cdf(V x) {
  return splat<V>(0.5) + splat<V>(0.5) * erf(x * splat<V>(0.70710678118654752));
}

/// Every branch passes NaN through, so that a diverged network is noticed.
template <class V>
TIDEGATE_MATH V unary_value(UnaryOp op, V constant, V x) {
  const V zero = splat<V>(0);
  switch (op) {
    case UnaryOp::identity: break;
    case UnaryOp::relu: return if_positive(negated(x), zero, x);
    case UnaryOp::gelu: return x * normal_cdf(x);
    case UnaryOp::sigmoid: return sigmoid(x);
    case UnaryOp::tanh: return tanh(x);
    case UnaryOp::exp: return exp(x);
    case UnaryOp::log: return log(x);
    case UnaryOp::sqrt: return sqrt(x);
    case UnaryOp::square: return x * x;
    case UnaryOp::abs: return if_positive(x, x, negated(x));
    case UnaryOp::scale: return constant * x;
    case UnaryOp::huber: {
      const V clamped = clamp_magnitude(x, constant);
      return clamped * (x - splat<V>(0.5) * clamped);
    }
    case UnaryOp::pinball: return x * if_positive(x, constant, constant - splat<V>(1));
  }
  return x;
}

/// The derivative, from the output or the input as slope_reads_output says.
template <class V>
TIDEGATE_MATH V unary_slope(UnaryOp op, V constant, V at) {
  const V zero = splat<V>(0), one = splat<V>(1);
  switch (op) {
    case UnaryOp::identity: break;
    case UnaryOp::relu: return if_positive(at, one, zero);
    case UnaryOp::gelu:
      return normal_cdf(at) + at * splat<V>(0.39894228040143268) * exp(splat<V>(-0.5) * at * at);
    case UnaryOp::sigmoid: return at * (one - at);
    case UnaryOp::tanh: return one - at * at;
    case UnaryOp::exp: return at;
    case UnaryOp::log: return one / at;
    case UnaryOp::sqrt: return splat<V>(0.5) / at;
    case UnaryOp::square: return at + at;
    case UnaryOp::abs: return if_positive(at, one, if_positive(negated(at), negated(one), zero));
    case UnaryOp::scale: return constant;
    case UnaryOp::huber: return clamp_magnitude(at, constant);
    case UnaryOp::pinball: return if_positive(at, constant, constant - one);
  }
  return one;
}

template <class V>
TIDEGATE_MATH V binary_value(BinaryOp op, V left, V right) {
  switch (op) {
    case BinaryOp::add: break;
    case BinaryOp::subtract: return left - right;
    case BinaryOp::multiply: return left * right;
    case BinaryOp::divide: return left / right;
  }
  return left + right;
}

// ---- The GRU cell ----

/// One value per gate: a product with the input or the hidden weights, bias included.
template <class V>
struct GateSums {
  V r, z, n;
};

/// The four values that a step saves for its backward pass. Their gradients have the same form.
template <class V>
struct Gates {
  V r, z, n, hidden_n;
};

template <class V>
TIDEGATE_MATH Gates<V> gru_gates(const GateSums<V>& input, const GateSums<V>& hidden) {
  const V r = sigmoid(input.r + hidden.r);
  return {r, sigmoid(input.z + hidden.z), tanh(input.n + r * hidden.n), hidden.n};
}

template <class V>
TIDEGATE_MATH V gru_next_state(const Gates<V>& gates, V previous) {
  return gates.n + gates.z * (previous - gates.n);
}

/// Gradients of the gate sums: (r, z, n) for the input's and (r, z, hidden_n) for the hidden ones.
/// Beside the hidden products' share, d_state * z reaches the previous state directly.
template <class V>
TIDEGATE_MATH Gates<V> gru_gate_gradients(const Gates<V>& gates, V previous, V d_state) {
  const V one = splat<V>(1);
  const V d_candidate = d_state * (one - gates.z);
  const V d_n = d_candidate * (one - gates.n * gates.n);
  const V d_hidden_n = d_n * gates.r;
  return {d_hidden_n * gates.hidden_n * (one - gates.r), d_candidate * gates.z * (previous - gates.n), d_n,
          d_hidden_n};
}

// ---- Softmax, LayerNorm, embedding and attention ----

/// The gradient of a softmax's argument. `expected` is the row's sum of weight * d_weight.
template <class V>
TIDEGATE_MATH V softmax_gradient(V weight, V d_weight, V expected) {
  return weight * (d_weight - expected);
}

template <class V>
TIDEGATE_MATH V inverse_deviation(V variance) {
  return splat<V>(1) / sqrt(variance + splat<V>(kLayerNormEpsilon));
}

/// The gradient of a row before it was normalised. The means are the row's, of d_normal and of
/// d_normal * normal.
template <class V>
TIDEGATE_MATH V layer_norm_gradient(V normal, V d_normal, V mean, V mean_product, V inverse) {
  return inverse * (d_normal - mean - normal * mean_product);
}

/// The table's row for a slot, or -1 if it has none. NaN fails both comparisons.
template <class T>
TIDEGATE_MATH Index embedding_row(T slot, Index rows) {
  return slot >= 0 && static_cast<double>(slot) < static_cast<double>(rows) ? static_cast<Index>(slot) : -1;
}

template <class V>
TIDEGATE_MATH V additive_feature(V key, V query) {
  return tanh(key + query);
}

/// The gradient of a feature's key, and that step's share of its query's.
template <class V>
TIDEGATE_MATH V additive_gradient(V feature, V score_weight, V d_score) {
  return d_score * score_weight * (splat<V>(1) - feature * feature);
}

TIDEGATE_MATH double attention_scale(const AttentionShape& shape) {
  return 1 / std::sqrt(static_cast<double>(shape.depth));
}

/// How many keys, from the first, a query attends to.
TIDEGATE_MATH Index visible_keys(const AttentionShape& shape, Index query) {
  return shape.causal && query < shape.keys ? query + 1 : shape.keys;
}

/// The place of a query among [batch, heads, queries]. Its dropout mask starts at `keys` times this.
TIDEGATE_MATH Index attention_row(const AttentionShape& shape, Index sequence, Index head, Index query) {
  return (sequence * shape.heads + head) * shape.queries + query;
}

// ---- Dropout ----

template <int kBits>
TIDEGATE_MATH uint32_t shift_right(uint32_t bits) {
  return bits >> kBits;
}

/// MurmurHash3's finaliser, for uint32_t or vectors of it.
template <class U>
TIDEGATE_MATH U scramble(U bits) {
  bits = (bits ^ shift_right<16>(bits)) * splat<U>(0x85ebca6bU);
  bits = (bits ^ shift_right<13>(bits)) * splat<U>(0xc2b2ae35U);
  return bits ^ shift_right<16>(bits);
}

/// A Mask, resolved for the current step.
struct MaskStream {
  uint32_t start;      ///< the counter of the slice's first element
  uint32_t threshold;  ///< a 31-bit draw below this drops the element
  double kept;         ///< the factor of an element that is kept
};

TIDEGATE_MATH MaskStream open_mask(const Mask& mask) {
  if (mask.rate == 0) return {0, 0, 1};
  const uint32_t key = scramble(scramble(scramble(mask.state->seed) + mask.state->step) + mask.site);
  return {key + static_cast<uint32_t>(mask.first_element), static_cast<uint32_t>(mask.rate * 2147483648.0),
          1 / (1.0 - mask.rate)};
}

template <class U>
TIDEGATE_MATH U mask_draw(U counter) {
  return shift_right<1>(scramble(counter));
}

template <class T>
TIDEGATE_MATH T mask_factor(const MaskStream& stream, Index element) {
  return mask_draw(stream.start + static_cast<uint32_t>(element)) < stream.threshold ? T(0) : T(stream.kept);
}

// ---- Optimisers ----

struct StepSummary {
  double loss, weight, gradient_norm;
  bool finite;
};

template <class T>
TIDEGATE_MATH StepSummary summarize_step(const StepTotals& totals) {
  double loss = 0, weight = 0, squares = 0;
  for (Index slice = 0; slice < totals.slices; ++slice) {
    loss += static_cast<const T*>(totals.losses)[slice];
    weight += static_cast<const T*>(totals.weights)[slice];
    squares += totals.squares[slice];
  }
  return {loss, weight, std::sqrt(squares) / weight, std::isfinite(loss + weight + squares)};
}

TIDEGATE_MATH bool takes_step(const StepSummary& summary) { return summary.finite && summary.weight > 0; }

template <class T>
TIDEGATE_MATH void end_step(const EndStep& call) {
  StepState& state = *call.state;
  const StepSummary summary = summarize_step<T>(call.totals);
  ++state.step;
  ++state.cursor;
  if (!summary.finite) ++state.diverged;
  if (!takes_step(summary)) return;
  ++state.updates;
  state.loss_sum += summary.loss;
  state.weight_sum += summary.weight;
}

/// Everything in an update that is the same for all parameters.
template <class V>
struct UpdateFactors {
  bool adaptive;
  V gradient_scale, coupled_decay, shrink, momentum, new_share, beta2, new_share2, step_size, root_correction,
      epsilon;
};

template <class V>
TIDEGATE_MATH UpdateFactors<V> update_factors(const Update& call, const StepSummary& summary) {
  const UpdateRule& rule = call.rule;
  const bool adaptive = rule.optimizer != Optimizer::sgd, decoupled = rule.optimizer == Optimizer::adamw;
  const double rate = call.state->learning_rate, step = call.state->updates + 1.0;
  const double clip = rule.clip_norm / (summary.gradient_norm + 1e-6);
  return {adaptive,
          splat<V>((rule.clip_norm > 0 && clip < 1 ? clip : 1) / summary.weight),
          splat<V>(decoupled ? 0 : rule.weight_decay),
          splat<V>(decoupled ? 1 - rate * rule.weight_decay : 1),
          splat<V>(rule.momentum),
          splat<V>(adaptive ? 1 - rule.momentum : 1),
          splat<V>(rule.beta2),
          splat<V>(1 - rule.beta2),
          splat<V>(adaptive ? rate / (1 - std::pow(rule.momentum, step)) : rate),
          splat<V>(1 / std::sqrt(1 - std::pow(rule.beta2, step))),
          splat<V>(rule.epsilon)};
}

template <class V>
TIDEGATE_MATH void update_parameter(const UpdateFactors<V>& f, V gradient_sum, V& parameter, V& first,
                                    V& second) {
  const V gradient = f.gradient_scale * gradient_sum + f.coupled_decay * parameter;
  first = f.momentum * first + f.new_share * gradient;
  V direction = first;
  if (f.adaptive) {
    second = f.beta2 * second + f.new_share2 * gradient * gradient;
    direction = first / (sqrt(second) * f.root_correction + f.epsilon);
  }
  parameter = f.shrink * parameter - f.step_size * direction;
}
