// Softmax and LayerNorm. Each row is read from memory once, and then from the first-level cache.

TIDEGATE_MATH float dot(const float* left, const float* right, Index width) {
  Vector sum = hn::Zero(Floats());
  for_each_vector(width, [&](Index i, Index count) TIDEGATE_LAMBDA {
    sum = hn::MulAdd(load(left + i, count), load(right + i, count), sum);
  });
  return sum_of_lanes(sum);
}

TIDEGATE_MATH void add_into(Vector addend, float* sum, Index count) {
  store(load(sum, count) + addend, sum, count);
}

// ---- Softmax ----

/// `out` may be `x`.
inline void softmax_row(const float* x, Index width, float* out) {
  Vector largest = hn::Set(Floats(), x[0]), total = hn::Zero(Floats());
  for_each_vector(width, [&](Index i, Index count) TIDEGATE_LAMBDA {
    largest = hn::Max(largest, first_lanes(load(x + i, count), count, largest));
  });
  largest = hn::MaxOfLanes(Floats(), largest);
  for_each_vector(width, [&](Index i, Index count) TIDEGATE_LAMBDA {
    const Vector weight = first_lanes(exp(load(x + i, count) - largest), count);
    store(weight, out + i, count);
    total += weight;
  });
  copy_scaled(out, width, 1 / sum_of_lanes(total), out);
}

/// `d_x` may be `d_out`.
inline void softmax_row_backward(const float* out, const float* d_out, Index width, float* d_x) {
  const Vector expected = hn::Set(Floats(), dot(out, d_out, width));
  for_each_vector(width, [&](Index i, Index count) TIDEGATE_LAMBDA {
    store(softmax_gradient(load(out + i, count), load(d_out + i, count), expected), d_x + i, count);
  });
}

inline void run(const Softmax& call) {
  for (Index at = 0; at < call.rows * call.width; at += call.width) {
    softmax_row(as<float>(call.x) + at, call.width, as<float>(call.out) + at);
  }
}

inline void run(const SoftmaxBackward& call) {
  for (Index at = 0; at < call.rows * call.width; at += call.width) {
    softmax_row_backward(as<float>(call.out) + at, as<float>(call.d_out) + at, call.width,
                         as<float>(call.d_x) + at);
  }
}

// ---- LayerNorm ----

struct LayerNormSaved {
  LayerNormSaved(const LayerNormLayer& layer, Carver& memory)
      : normal(memory.take(layer.rows * layer.width)), inverse(memory.take(layer.rows)) {}

  float *normal, *inverse;
};

inline Workspace workspace(const LayerNormForward& call) {
  Carver memory;
  const LayerNormSaved layout(call.layer, memory);
  return {.saved = memory.used};
}

TIDEGATE_MATH Vector mean_of(Vector sums, Index count) {
  return hn::Set(Floats(), sum_of_lanes(sums) / static_cast<float>(count));
}

inline void run(const LayerNormForward& call) {
  Carver memory{as<float>(call.layer.saved)};
  const LayerNormSaved saved(call.layer, memory);
  const Index width = call.layer.width;
  const MaskStream stream = open_mask(call.layer.mask);
  const bool masks = call.layer.mask.rate > 0;
  const float *x = as<float>(call.x), *residual = as<float>(call.residual);
  const float *gain = as<float>(call.layer.gain), *bias = as<float>(call.bias);
  for (Index row = 0, at = 0; row < call.layer.rows; ++row, at += width) {
    float* out = as<float>(call.out) + at;
    Vector sums = hn::Zero(Floats()), squares = sums;
    for_each_vector(width, [&](Index i, Index count) TIDEGATE_LAMBDA {
      Vector value = load(x + at + i, count);
      if (masks) value *= mask_factors(stream, at + i);
      if (residual != nullptr) value += load(residual + at + i, count);
      store(value, out + i, count);
      sums += value;
    });
    const Vector mean = mean_of(sums, width);
    for_each_vector(width, [&](Index i, Index count) TIDEGATE_LAMBDA {
      const Vector centred = first_lanes(load(out + i, count) - mean, count);
      squares = hn::MulAdd(centred, centred, squares);
    });
    const Vector inverse = inverse_deviation(mean_of(squares, width));
    if (saved.inverse != nullptr) saved.inverse[row] = hn::GetLane(inverse);
    for_each_vector(width, [&](Index i, Index count) TIDEGATE_LAMBDA {
      const Vector normal = (load(out + i, count) - mean) * inverse;
      if (saved.normal != nullptr) store(normal, saved.normal + at + i, count);
      store(hn::MulAdd(normal, load(gain + i, count), load(bias + i, count)), out + i, count);
    });
  }
}

inline void run(const LayerNormBackward& call) {
  Carver memory{as<float>(call.layer.saved)};
  const LayerNormSaved saved(call.layer, memory);
  const Index width = call.layer.width;
  const MaskStream stream = open_mask(call.layer.mask);
  const bool masks = call.layer.mask.rate > 0;
  const float* gain = as<float>(call.layer.gain);
  float *d_x = as<float>(call.d_x), *d_residual = as<float>(call.d_residual);
  float *d_gain = as<float>(call.d_gain), *d_bias = as<float>(call.d_bias);
  std::fill_n(d_gain, width, 0.0F);
  std::fill_n(d_bias, width, 0.0F);
  for (Index row = 0, at = 0; row < call.layer.rows; ++row, at += width) {
    const float *normal = saved.normal + at, *d_out = as<float>(call.d_out) + at;
    Vector sums = hn::Zero(Floats()), products = sums;
    for_each_vector(width, [&](Index i, Index count) TIDEGATE_LAMBDA {
      const Vector d = load(d_out + i, count), product = d * load(normal + i, count);
      add_into(product, d_gain + i, count);
      add_into(d, d_bias + i, count);
      sums = hn::MulAdd(d, load(gain + i, count), sums);
      products = hn::MulAdd(product, load(gain + i, count), products);
    });
    const Vector mean = mean_of(sums, width), mean_product = mean_of(products, width);
    const Vector inverse = hn::Set(Floats(), saved.inverse[row]);
    for_each_vector(width, [&](Index i, Index count) TIDEGATE_LAMBDA {
      const Vector d_normal = load(d_out + i, count) * load(gain + i, count);
      const Vector d_sum =
          layer_norm_gradient(load(normal + i, count), d_normal, mean, mean_product, inverse);
      if (d_residual != nullptr) store(d_sum, d_residual + at + i, count);
      if (d_x != nullptr) store(masks ? d_sum * mask_factors(stream, at + i) : d_sum, d_x + at + i, count);
    });
  }
}
