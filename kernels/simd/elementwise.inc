// Element-wise functions, dropout and the optimiser step.

/// Calls visit(i, count) for each vector of [0, total); count is a constant except in the last.
template <class Visit>
TIDEGATE_MATH void for_each_vector(Index total, Visit visit) {
  Index i = 0;
  for (; i + kLanes <= total; i += kLanes) visit(i, kLanes);
  if (i < total) visit(i, total - i);
}

/// `to` may be `from`.
TIDEGATE_MATH void copy_scaled(const float* from, Index width, float factor, float* to) {
  for_each_vector(width, [&](Index i, Index count) TIDEGATE_LAMBDA {
    store(load(from + i, count) * hn::Set(Floats(), factor), to + i, count);
  });
}

/// Calls visit with the operation as a constant, so that its loop holds no switch.
template <class Op, Op kTried = Op::last, class Visit>
TIDEGATE_MATH void with_constant(Op op, Visit visit) {
  if (op == kTried) return visit(std::integral_constant<Op, kTried>());
  if constexpr (kTried != Op{}) with_constant<Op, Op{std::to_underlying(kTried) - 1}>(op, visit);
}

/// out = formula(op, constant, inputs...), where `out` may be an input.
template <class Formula, class... Inputs>
TIDEGATE_MATH void apply_unary(UnaryFunction function, Index total, Formula formula, float* out,
                               const Inputs*... inputs) {
  // Four chains at once hide the latency of exp and tanh, which then take a fifth less time.
  using Four = Bundle<4>;
  constexpr Index kStep = Four::kSize * kLanes;
  const Index bundled = total / kStep * kStep;
  with_constant(function.op, [&](auto op) TIDEGATE_LAMBDA {
    const Four constant = splat<Four>(function.constant);
    for (Index i = 0; i < bundled; i += kStep)
      store(formula(op, constant, load<Four>(inputs + i, kLanes)...), out + i, kLanes);
  });
  for (Index i = bundled; i < total; i += kLanes) {
    store(formula(function.op, splat<Vector>(function.constant), load(inputs + i, total - i)...), out + i,
          total - i);
  }
}

HWY_NOINLINE void run(const Unary& call) {
  const auto value = [](UnaryOp op, auto constant, auto x)
                         TIDEGATE_LAMBDA { return unary_value(op, constant, x); };
  apply_unary(call.function, call.count, value, as<float>(call.out), as<float>(call.x));
}

HWY_NOINLINE void run(const UnaryBackward& call) {
  const auto gradient = [](UnaryOp op, auto constant, auto at, auto d_out)
                            TIDEGATE_LAMBDA { return d_out * unary_slope(op, constant, at); };
  apply_unary(call.function, call.count, gradient, as<float>(call.d_x), as<float>(call.at),
              as<float>(call.d_out));
}

/// Which are dropped of kLanes elements from `first`, `stride` apart.
TIDEGATE_MATH auto dropped(const MaskStream& stream, Index first, Index stride) {
  const hn::RebindToSigned<Floats> ints;
  const WordVector counters = hn::Iota(Words(), 0) * hn::Set(Words(), stride) +
                              hn::Set(Words(), stream.start + static_cast<uint32_t>(first));
  return hn::RebindMask(Floats(), hn::BitCast(ints, mask_draw(counters)) < hn::Set(ints, stream.threshold));
}

/// mask_factor for kLanes consecutive elements.
TIDEGATE_MATH Vector mask_factors(const MaskStream& stream, Index first) {
  return hn::IfThenZeroElse(dropped(stream, first, 1), splat<Vector>(stream.kept));
}

inline void run(const Dropout& call) {
  const MaskStream stream = open_mask(call.mask);
  const float* x = as<float>(call.x);
  float* out = as<float>(call.out);
  for_each_vector(call.count, [&](Index i, Index count) TIDEGATE_LAMBDA {
    store(load(x + i, count) * mask_factors(stream, i), out + i, count);
  });
}

inline void run(const SumGradients& call) {
  const Rows slices{as<float>(call.gradients) + call.first, call.slice_stride};
  Vector squares = hn::Zero(Floats());
  for_each_vector(call.count, [&](Index i, Index count) TIDEGATE_LAMBDA {
    Vector sum = load(slices[0] + i, count);
    for (Index slice = 1; slice < call.slices; ++slice) sum += load(slices[slice] + i, count);
    store(sum, slices[0] + i, count);
    squares = hn::MulAdd(sum, sum, squares);
  });
  *call.squares = sum_of_lanes(squares);
}

inline void run(const Update& call) {
  const StepSummary summary = summarize_step<float>(call.totals);
  if (!takes_step(summary)) return;
  const auto factors = update_factors<Vector>(call, summary);
  const float* gradients = as<float>(call.gradients) + call.first;
  float* parameters = as<float>(call.parameters) + call.first;
  float *firsts = as<float>(call.first_moment) + call.first,
        *seconds = as<float>(call.second_moment) + call.first;
  for_each_vector(call.count, [&](Index i, Index count) TIDEGATE_LAMBDA {
    Vector parameter = load(parameters + i, count), first = load(firsts + i, count),
           second = load(seconds + i, count);
    update_parameter(factors, load(gradients + i, count), parameter, first, second);
    store(parameter, parameters + i, count);
    store(first, firsts + i, count);
    store(second, seconds + i, count);
  });
}
