// The backward pass of multi-head attention. It computes the weights again from what the forward pass saved.

/// Keys are taken in blocks, whose weights and their gradients stay in the first-level cache.
inline constexpr Index kKeyBlock = 48;

class AttentionBackwardPass : public AttentionPass {
 public:
  AttentionBackwardPass(const AttentionBackward& call, Carver& scratch)
      : AttentionPass(call.layer.shape, scratch, kKeyBlock),
        call_(call),
        layer_(call.layer),
        saved_(shape_, {as<float>(layer_.saved)}),
        values_(take_rows(scratch, shape_.keys)),
        d_keys_(take_rows(scratch, shape_.keys)),
        d_values_(take_rows(scratch, shape_.keys)),
        d_queries_(take_rows(scratch, kTileWidth)),
        d_out_(take_rows(scratch, kTileWidth)),
        d_out_columns_(take_columns(scratch, shape_.depth)),
        d_scores_(take_columns(scratch, kKeyBlock)),
        expected_(scratch.take(kTileWidth)) {}

  void look_ahead(Head next) {
    fetch(next, shape_.keys, {layer_.k, layer_.v, call_.d_k, call_.d_v});
    fetch(next, shape_.queries, {layer_.q, dense(call_.out), dense(call_.d_out), call_.d_q});
  }

  void start_head() const {
    read_rows(by_key(layer_.k), shape_.keys, keys_);
    read_rows(by_key(layer_.v), shape_.keys, values_);
    for (const Rows& sums : {d_keys_, d_values_}) std::fill_n(sums.data, shape_.keys * sums.stride, 0.0F);
  }

  void run(const QueryPanel& panel) {
    const Index depth = shape_.depth;
    const MaskStream stream = open_mask(layer_.mask);
    read_queries(layer_.q, panel);
    read_gradients(panel, stream.kept);
    for (Pieces keys{keys_seen_by(panel), kKeyBlock}; keys; ++keys) {
      const Rows d_keys = d_keys_.from(keys.first, 0), d_values = d_values_.from(keys.first, 0);
      score(panel, keys.first, keys.size);
      multiply_panel(keys.size, panel.vectors,
                     {depth, as_left(values_.from(keys.first, 0)), d_out_columns_, {}, d_scores_}, &ahead_);
      differentiate_softmax(panel, stream, keys.first, keys.size);
      multiply(keys.size, panel.count, depth, as_left(scores_), as_right(d_out_), d_values, d_values,
               &ahead_);
      multiply(keys.size, panel.count, depth, as_left(d_scores_), as_right(queries_), d_keys, d_keys,
               &ahead_);
      multiply(panel.count, keys.size, depth, as_transposed_left(d_scores_),
               as_right(keys_.from(keys.first, 0)), keys.first > 0 ? d_queries_ : Rows(), d_queries_,
               &ahead_);
    }
    write_rows(d_queries_, panel.count, by_query(call_.d_q, panel), attention_scale(shape_));
    if (panel.first + panel.count < shape_.queries) return;
    write_rows(d_keys_, shape_.keys, by_key(call_.d_k), 1 / kLog2E);
    write_rows(d_values_, shape_.keys, by_key(call_.d_v), 1);
  }

 private:
  void write_rows(ConstRows from, Index count, Rows to, float factor) const {
    const Index depth = shape_.depth;
    for (Index row = 0; row < count; ++row) copy_scaled(from[row], depth, factor, to[row]);
  }

  /// Every factor that a query's weights share goes onto its gradient, which is shorter. Its sum of weight *
  /// d_weight is out · d_out, so that is known before any block of keys is.
  void read_gradients(const QueryPanel& panel, float kept) const {
    const ConstRows out = by_query(dense(call_.out), panel), d_out = by_query(dense(call_.d_out), panel);
    const float* inverse_total = saved_.inverse_total + row_of(panel);
    for (Index i = 0; i < panel.count; ++i) {
      expected_[i] = dot(out[i], d_out[i], shape_.depth) * inverse_total[i];
      read_rows(d_out.from(i, 0), 1, d_out_.from(i, 0), inverse_total[i] * kept);
    }
    transpose_panel(d_out_, panel, d_out_columns_);
  }

  /// Turns scores_ into the weights after dropout, and d_scores_ from their gradient into the scores'.
  void differentiate_softmax(const QueryPanel& panel, const MaskStream& stream, Index first_key,
                             Index keys) const {
    for (Index lane = 0; lane < panel.count; lane += kLanes) {
      const Index row = row_of(panel) + lane, count = panel.count - lane;
      const Rows scores = scores_.from(0, lane), d_scores = d_scores_.from(0, lane);
      const Vector largest = load(saved_.largest + row, count), expected = load(expected_ + lane, count);
      with_dropout(stream, row * shape_.keys + first_key, shape_.keys, [&](auto drop) TIDEGATE_LAMBDA {
        for (Index key = 0; key < keys; ++key) {
          const Vector weight = exp2_of_nonpositive(load(scores[key]) - largest);
          const Vector d_score = softmax_gradient(weight, drop(key, load(d_scores[key])), expected);
          store(drop(key, weight), scores[key]);
          store(d_score, d_scores[key]);
        }
      });
    }
  }

  const AttentionBackward& call_;
  const AttentionLayer& layer_;
  const AttentionSaved saved_;
  const Rows values_, d_keys_, d_values_, d_queries_, d_out_, d_out_columns_, d_scores_;
  float* const expected_;
};

inline Workspace workspace(const AttentionBackward& call) {
  return {.scratch = scratch_of_pass<AttentionBackwardPass>(call)};
}

inline void run(const AttentionBackward& call) { run_pass<AttentionBackwardPass>(call); }
