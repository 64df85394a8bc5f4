// Additive attention, one sequence at a time, with vectors along the units.

/// One sequence's part of a layer.
struct AdditiveSequence : AdditiveShape {
  AdditiveSequence(const AdditiveLayer& layer, Index row)
      : AdditiveShape(layer.shape),
        states{as<float>(layer.states) + row * steps * width, width},
        keys{as<float>(layer.keys) + row * steps * units, units},
        query(as<float>(layer.query) + row * units),
        score_weight(as<float>(layer.score_weight)),
        weights(as<float>(layer.weights) + row * steps) {}

  TIDEGATE_MATH Vector features(Index step, Index unit, Index count) const {
    return additive_feature(load(keys[step] + unit, count), load(query + unit, count));
  }

  ConstRows states, keys;
  const float *query, *score_weight;
  float* weights;
};

inline void run(const AdditiveForward& call) {
  for (Index row = 0; row < call.layer.shape.batch; ++row) {
    const AdditiveSequence in(call.layer, row);
    for (Index step = 0; step < in.steps; ++step) {
      Vector score = hn::Zero(Floats());
      for_each_vector(in.units, [&](Index i, Index count) TIDEGATE_LAMBDA {
        score = hn::MulAdd(load(in.score_weight + i, count), in.features(step, i, count), score);
      });
      in.weights[step] = sum_of_lanes(score);
    }
    softmax_row(in.weights, in.steps, in.weights);
    for_each_vector(in.width, [&](Index i, Index count) TIDEGATE_LAMBDA {
      Vector context = hn::Zero(Floats());
      for (Index step = 0; step < in.steps; ++step) {
        context = hn::MulAdd(hn::Set(Floats(), in.weights[step]), load(in.states[step] + i, count), context);
      }
      store(context, as<float>(call.context) + row * in.width + i, count);
    });
  }
}

inline Workspace workspace(const AdditiveBackward& call) { return {.scratch = call.layer.shape.steps}; }

inline void run(const AdditiveBackward& call) {
  float *d_scores = as<float>(call.scratch), *d_score_weight = as<float>(call.d_score_weight);
  std::fill_n(d_score_weight, call.layer.shape.units, 0.0F);
  for (Index row = 0; row < call.layer.shape.batch; ++row) {
    const AdditiveSequence in(call.layer, row);
    const float* d_context = as<float>(call.d_context) + row * in.width;
    const Rows d_states{as<float>(call.d_states) + row * in.steps * in.width, in.width};
    const Rows d_keys{as<float>(call.d_keys) + row * in.steps * in.units, in.units};
    for (Index step = 0; step < in.steps; ++step) {
      d_scores[step] = dot(d_context, in.states[step], in.width);
      copy_scaled(d_context, in.width, in.weights[step], d_states[step]);
    }
    softmax_row_backward(in.weights, d_scores, in.steps, d_scores);
    for_each_vector(in.units, [&](Index i, Index count) TIDEGATE_LAMBDA {
      const Vector score_weight = load(in.score_weight + i, count);
      Vector d_query = hn::Zero(Floats()), d_weight = d_query;
      for (Index step = 0; step < in.steps; ++step) {
        const Vector features = in.features(step, i, count), d_score = hn::Set(Floats(), d_scores[step]);
        const Vector d_key = additive_gradient(features, score_weight, d_score);
        store(d_key, d_keys[step] + i, count);
        d_query += d_key;
        d_weight = hn::MulAdd(d_score, features, d_weight);
      }
      store(d_query, as<float>(call.d_query) + row * in.units + i, count);
      add_into(d_weight, d_score_weight + i, count);
    });
  }
}
