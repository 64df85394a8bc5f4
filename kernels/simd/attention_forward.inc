// The forward pass of multi-head attention, and its weights for plots.

struct Normalizer {
  Vector largest, inverse_total;
};

/// Turns one vector of queries' scores into their weights, but for the division by the total.
template <class Drop>
TIDEGATE_MATH Normalizer exponentiate(const Rows scores, Index keys, Drop drop) {
  Vector largest = load(scores[0]), other = load(scores[keys - 1]), total = hn::Zero(Floats());
  for (Index key = 1; key + 1 < keys; key += 2) {
    largest = hn::Max(largest, load(scores[key]));
    other = hn::Max(other, load(scores[key + 1]));
  }
  largest = hn::Max(largest, other);
  for (Index key = 0; key < keys; ++key) {
    const Vector weight = exp2_of_nonpositive(load(scores[key]) - largest);
    total += weight;
    store(drop(key, weight), scores[key]);
  }
  return {largest, splat<Vector>(1) / total};
}

class AttentionForwardPass : public AttentionPass {
 public:
  AttentionForwardPass(const AttentionForward& call, Carver& scratch)
      : AttentionPass(call.layer.shape, scratch, call.layer.shape.keys),
        call_(call),
        layer_(call.layer),
        saved_(shape_, {as<float>(layer_.saved)}),
        values_(take_rows(scratch, shape_.keys)),
        context_(take_rows(scratch, kTileWidth)) {}

  void look_ahead(Head next) {
    fetch(next, shape_.keys, {layer_.k, layer_.v});
    fetch(next, shape_.queries, {layer_.q, dense(call_.out)});
  }

  void start_head() const {
    read_rows(by_key(layer_.k), shape_.keys, keys_);
    read_rows(by_key(layer_.v), shape_.keys, values_);
  }

  void run(const QueryPanel& panel) {
    const Index keys = keys_seen_by(panel);
    read_queries(layer_.q, panel);
    score(panel, 0, keys);

    HWY_ALIGN float factors[kTileWidth];
    const MaskStream stream = open_mask(layer_.mask);
    for (Index lane = 0; lane < panel.count; lane += kLanes) {
      const Index row = row_of(panel) + lane;
      with_dropout(stream, row * shape_.keys, shape_.keys, [&](auto drop) TIDEGATE_LAMBDA {
        const auto [largest, inverse_total] = exponentiate(scores_.from(0, lane), keys, drop);
        store(inverse_total * splat<Vector>(stream.kept), factors + lane);
        if (layer_.saved == nullptr) return;
        store(largest, saved_.largest + row, panel.count - lane);
        store(inverse_total, saved_.inverse_total + row, panel.count - lane);
      });
    }

    multiply(panel.count, keys, shape_.depth, as_transposed_left(scores_), as_right(values_), {}, context_,
             &ahead_);
    const Rows out = by_query(dense(call_.out), panel);
    for (Index i = 0; i < panel.count; ++i) copy_scaled(context_[i], shape_.depth, factors[i], out[i]);
  }

 private:
  const AttentionForward& call_;
  const AttentionLayer& layer_;
  const AttentionSaved saved_;
  const Rows values_, context_;
};

inline Workspace workspace(const AttentionForward& call) {
  return {.scratch = scratch_of_pass<AttentionForwardPass>(call),
          .saved = AttentionSaved(call.layer.shape, {}).size};
}

inline void run(const AttentionForward& call) { run_pass<AttentionForwardPass>(call); }

class AttentionWeightsPass : public AttentionPass {
 public:
  AttentionWeightsPass(const AttentionWeights& call, Carver& scratch)
      : AttentionPass(call.shape, scratch, call.shape.keys), call_(call) {}

  void look_ahead(Head next) {
    fetch(next, shape_.keys, {call_.k});
    fetch(next, shape_.queries, {call_.q});
  }

  void start_head() const { read_rows(by_key(call_.k), shape_.keys, keys_); }

  void run(const QueryPanel& panel) {
    const Index keys = keys_seen_by(panel), first_row = head_.sequence * shape_.queries + panel.first;
    const Rows out{as<float>(call_.out) + first_row * shape_.keys, shape_.keys};
    if (head_.number == 0) std::fill_n(out.data, panel.count * shape_.keys, 0.0F);
    read_queries(call_.q, panel);
    score(panel, 0, keys);

    HWY_ALIGN float factors[kTileWidth];
    for (Index lane = 0; lane < panel.count; lane += kLanes) {
      const Normalizer sums = exponentiate(scores_.from(0, lane), keys, WeightDropout<false>{});
      store(sums.inverse_total / splat<Vector>(shape_.heads), factors + lane);
    }
    for (Index i = 0; i < panel.count; ++i) {
      for (Index key = 0; key < keys; ++key) out[i][key] += scores_[key][i] * factors[i];
    }
  }

 private:
  const AttentionWeights& call_;
};

inline Workspace workspace(const AttentionWeights& call) {
  return {.scratch = scratch_of_pass<AttentionWeightsPass>(call)};
}

inline void run(const AttentionWeights& call) { run_pass<AttentionWeightsPass>(call); }
