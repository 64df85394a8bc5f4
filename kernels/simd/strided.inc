// Copies, broadcast arithmetic and sums. Layouts that vectors do not suit go to the Eigen back end.

inline void run_portably(const Call& call) { eigen_kernels<float>().execute(call); }

/// Whether a row is consecutive elements, or one element repeated.
TIDEGATE_MATH bool suits_vectors(const Strided& array) {
  return array.stride[3] == 0 || array.stride[3] == 1;
}

TIDEGATE_MATH Vector load_or_repeat(const float* row, bool repeats, Index i, Index count) {
  return repeats ? hn::Set(Floats(), *row) : load(row + i, count);
}

// Calls come by value, or their fields would be read again after each store.
HWY_NOINLINE void run(const Copy call) {
  if (call.from.stride[2] == 1 && call.from.stride[3] > 1 && call.to.stride[3] == 1) {
    return for_each_row({call.extent[0], call.extent[1], 1}, [&](Index i, Index j, Index) TIDEGATE_LAMBDA {
      transpose({row_of<float>(call.from, i, j, 0), call.from.stride[3]}, call.extent[3], call.extent[2],
                {row_of<float>(call.to, i, j, 0), call.to.stride[2]});
    });
  }
  constexpr Index kShortestRow = 3;
  if (!suits_vectors(call.from) || call.to.stride[3] != 1 || call.extent[3] < kShortestRow)
    return run_portably(call);
  const bool repeats = call.from.stride[3] == 0;
  if (const Index count = call.extent[3]; !repeats && count < kLanes) {
    return for_each_row(call.extent, [&](Index i, Index j, Index k) TIDEGATE_LAMBDA {
      store(load(row_of<float>(call.from, i, j, k), count), row_of<float>(call.to, i, j, k), count);
    });
  }
  for_each_row(call.extent, [&](Index i, Index j, Index k) TIDEGATE_LAMBDA {
    const float* from = row_of<float>(call.from, i, j, k);
    float* to = row_of<float>(call.to, i, j, k);
    for_each_vector(call.extent[3], [&](Index l, Index count) TIDEGATE_LAMBDA {
      store(load_or_repeat(from, repeats, l, count), to + l, count);
    });
  });
}

template <BinaryOp kOp, bool kLeftRepeats, bool kRightRepeats>
HWY_NOINLINE void combine_rows(const Binary call) {
  float* out = as<float>(call.out);
  for_each_row(call.extent, [&](Index i, Index j, Index k) TIDEGATE_LAMBDA {
    const float *left = row_of<float>(call.left, i, j, k), *right = row_of<float>(call.right, i, j, k);
    for_each_vector(call.extent[3], [&](Index l, Index count) TIDEGATE_LAMBDA {
      store(binary_value(kOp, load_or_repeat(left, kLeftRepeats, l, count),
                         load_or_repeat(right, kRightRepeats, l, count)),
            out + l, count);
    });
    out += call.extent[3];
  });
}

inline void run(const Binary& call) {
  const bool left_repeats = call.left.stride[3] == 0, right_repeats = call.right.stride[3] == 0;
  if (!suits_vectors(call.left) || !suits_vectors(call.right) || (left_repeats && right_repeats))
    return run_portably(call);
  with_constant(call.op, [&](auto op) TIDEGATE_LAMBDA {
    if (left_repeats) return combine_rows<op, true, false>(call);
    right_repeats ? combine_rows<op, false, true>(call) : combine_rows<op, false, false>(call);
  });
}

inline void run(const Reduce& call) {
  if (call.inner == 1) return run_portably(call);
  // Rows are added in groups, which shortens both the chain of additions and its rounding error.
  constexpr Index kGroupRows = 8;
  for (Index outer = 0; outer < call.outer; ++outer) {
    const ConstRows x{as<float>(call.x) + outer * call.length * call.inner, call.inner};
    float* out = as<float>(call.out) + outer * call.inner;
    for (Index first = 0; first < call.length; first += kGroupRows) {
      const Index end = std::min(first + kGroupRows, call.length);
      for_each_vector(call.inner, [&](Index i, Index count) TIDEGATE_LAMBDA {
        Vector sum = load(x[first] + i, count);
        for (Index row = first + 1; row < end; ++row) sum += load(x[row] + i, count);
        store(first > 0 ? sum + load(out + i, count) : sum, out + i, count);
      });
    }
  }
}
