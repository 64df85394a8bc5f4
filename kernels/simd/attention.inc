// Multi-head attention, for one head and one panel of queries at a time. Scores are held transposed, as
// [keys, queries], so that a lane is a query: softmax then needs no sums across lanes, and no row is padded.

/// The backward pass takes keys in blocks, whose weights and their gradients stay in the first-level cache.
inline constexpr Index kKeyBlock = 48;

/// Queries [first, first + count) of one head of one sequence. They fill `vectors` vectors.
struct QueryPanel {
  Index sequence, head, first, count, vectors;
};

template <class Visit>
TIDEGATE_MATH void for_each_query_panel(const AttentionShape& shape, Visit visit) {
  for (Index sequence = 0; sequence < shape.batch; ++sequence) {
    for (Index head = 0; head < shape.heads; ++head) {
      for (Pieces vectors{ceil_div(shape.queries, kLanes), kTileVectors}; vectors; ++vectors) {
        const Index first = vectors.first * kLanes;
        visit(QueryPanel{sequence, head, first, std::min(vectors.size * kLanes, shape.queries - first),
                         vectors.size});
      }
    }
  }
}

/// What every pass does: it copies a head's keys and a panel's queries close together, and multiplies them.
class AttentionPass {
 protected:
  AttentionPass(const AttentionShape& shape, Carver& scratch, Index score_rows)
      : shape_(shape),
        keys_(take_rows(scratch, shape.keys)),
        queries_(take_rows(scratch, kTileWidth)),
        query_columns_(take_columns(scratch, shape.depth)),
        scores_(take_columns(scratch, score_rows)) {}

  Rows take_rows(Carver& scratch, Index count) const {
    const Index width = round_up(shape_.depth, kLanes);
    return {scratch.take(count * width), width};
  }
  static Rows take_columns(Carver& scratch, Index count) {
    return {scratch.take(count * kTileWidth), kTileWidth};
  }

  Heads dense(const void* data) const { return {const_cast<void*>(data), 0, shape_.heads * shape_.depth}; }
  Rows head_of(const Heads& array, const QueryPanel& panel, Index row) const {
    return Rows{as<float>(array.data), array.row_stride}.from(row, array.offset + panel.head * shape_.depth);
  }
  Rows by_query(const Heads& array, const QueryPanel& panel) const {
    return head_of(array, panel, panel.sequence * shape_.queries + panel.first);
  }
  Rows by_key(const Heads& array, const QueryPanel& panel) const {
    return head_of(array, panel, panel.sequence * shape_.keys);
  }
  Index row_of(const QueryPanel& panel) const {
    return attention_row(shape_, panel.sequence, panel.head, panel.first);
  }
  Index keys_seen_by(const QueryPanel& panel) const {
    return visible_keys(shape_, panel.first + panel.count - 1);
  }

  void read_rows(ConstRows from, Index count, Rows to, double factor = 1) const {
    const Index depth = shape_.depth;
    const Vector scale = splat<Vector>(factor);
    for (Index row = 0; row < count; ++row) {
      for (Index i = 0; i < depth; i += kLanes) store(load(from[row] + i, depth - i) * scale, to[row] + i);
    }
  }
  void write_rows(ConstRows from, Index count, Rows to, float factor = 1) const {
    for (Index row = 0; row < count; ++row) copy_scaled(from[row], shape_.depth, factor, to[row]);
  }
  void transpose_panel(ConstRows rows, const QueryPanel& panel, Rows columns) const {
    if (panel.count % kLanes != 0) std::fill_n(columns.data, shape_.depth * kTileWidth, 0.0F);
    transpose(rows, panel.count, shape_.depth, columns);
  }

  void read_operands(const Heads& q, const Heads& k, const QueryPanel& panel) const {
    if (panel.first == 0) read_rows(by_key(k, panel), shape_.keys, keys_);
    read_rows(by_query(q, panel), panel.count, queries_, attention_scale(shape_));
    transpose_panel(queries_, panel, query_columns_);
  }

  /// Fills scores_ for keys [first, first + count). A key that a query may not see scores minus infinity.
  void score(const QueryPanel& panel, Index first, Index count) const {
    multiply_panel(count, panel.vectors,
                   {shape_.depth, as_left(keys_.from(first, 0)), query_columns_, {}, scores_});
    for (Index key = std::max(first, panel.first); shape_.causal && key < first + count; ++key) {
      std::fill_n(scores_[key - first], key - panel.first, -INFINITY);
    }
  }

  struct Normalizer {
    Vector largest, inverse_total;
  };

  /// Turns one vector of queries' scores into their weights, but for the division by the total.
  /// `factor(key)` scales a weight after it has been counted.
  template <class Factor>
  TIDEGATE_MATH static Normalizer exponentiate(const Rows scores, Index keys, Factor factor) {
    Vector largest = load(scores[0]), total = hn::Zero(Floats());
    for (Index key = 1; key < keys; ++key) largest = hn::Max(largest, load(scores[key]));
    for (Index key = 0; key < keys; ++key) {
      const Vector weight = exp(load(scores[key]) - largest);
      total += weight;
      store(weight * factor(key), scores[key]);
    }
    return {largest, splat<Vector>(1) / total};
  }

  const AttentionShape shape_;
  const Rows keys_, queries_, query_columns_, scores_;
};

/// Each query's largest score and the inverse of its total, over [batch, heads, queries].
struct AttentionSaved {
  AttentionSaved(const AttentionShape& shape, Carver&& memory)
      : largest(memory.take(shape.batch * shape.heads * shape.queries)),
        inverse_total(memory.take(shape.batch * shape.heads * shape.queries)),
        size(memory.used) {}

  float *largest, *inverse_total;
  Index size;
};

class AttentionForwardPass : AttentionPass {
 public:
  AttentionForwardPass(const AttentionForward& call, Carver& scratch)
      : AttentionPass(call.layer.shape, scratch, call.layer.shape.keys),
        call_(call),
        saved_(shape_, {as<float>(call.layer.saved)}),
        values_(take_rows(scratch, shape_.keys)),
        context_(take_rows(scratch, kTileWidth)) {}

  void run(const QueryPanel& panel) const {
    const AttentionLayer& layer = call_.layer;
    const Index keys = keys_seen_by(panel);
    if (panel.first == 0) read_rows(by_key(layer.v, panel), shape_.keys, values_);
    read_operands(layer.q, layer.k, panel);
    score(panel, 0, keys);

    HWY_ALIGN float inverse_totals[kTileWidth];
    const MaskStream stream = open_mask(layer.mask);
    const Index stride = shape_.keys;
    for (Index lane = 0; lane < panel.count; lane += kLanes) {
      const Index row = row_of(panel) + lane;
      const auto [largest, inverse_total] =
          exponentiate(scores_.from(0, lane), keys, [&](Index key) TIDEGATE_LAMBDA {
            return stream.threshold > 0 ? mask_factors(stream, row * stride + key, stride) : splat<Vector>(1);
          });
      store(inverse_total, inverse_totals + lane);
      if (layer.saved == nullptr) continue;
      store(largest, saved_.largest + row, panel.count - lane);
      store(inverse_total, saved_.inverse_total + row, panel.count - lane);
    }

    multiply(panel.count, keys, shape_.depth, as_transposed_left(scores_), as_right(values_), {}, context_);
    const Rows out = by_query(dense(call_.out), panel);
    for (Index i = 0; i < panel.count; ++i) copy_scaled(context_[i], shape_.depth, inverse_totals[i], out[i]);
  }

 private:
  const AttentionForward& call_;
  const AttentionSaved saved_;
  const Rows values_, context_;
};

class AttentionBackwardPass : AttentionPass {
 public:
  AttentionBackwardPass(const AttentionBackward& call, Carver& scratch)
      : AttentionPass(call.layer.shape, scratch, kKeyBlock),
        call_(call),
        saved_(shape_, {as<float>(call.layer.saved)}),
        values_(take_rows(scratch, shape_.keys)),
        d_keys_(take_rows(scratch, shape_.keys)),
        d_values_(take_rows(scratch, shape_.keys)),
        d_queries_(take_rows(scratch, kTileWidth)),
        d_out_(take_rows(scratch, kTileWidth)),
        d_out_columns_(take_columns(scratch, shape_.depth)),
        d_scores_(take_columns(scratch, kKeyBlock)),
        expected_(scratch.take(kTileWidth)) {}

  void run(const QueryPanel& panel) const {
    const Index depth = shape_.depth;
    if (panel.first == 0) start_head(panel);
    start_panel(panel);
    for (Pieces keys{keys_seen_by(panel), kKeyBlock}; keys; ++keys) {
      const Rows d_keys = d_keys_.from(keys.first, 0), d_values = d_values_.from(keys.first, 0);
      score(panel, keys.first, keys.size);
      multiply_panel(keys.size, panel.vectors,
                     {depth, as_left(values_.from(keys.first, 0)), d_out_columns_, {}, d_scores_});
      differentiate_softmax(panel, keys.first, keys.size);
      multiply(keys.size, panel.count, depth, as_left(scores_), as_right(d_out_), d_values, d_values);
      multiply(keys.size, panel.count, depth, as_left(d_scores_), as_right(queries_), d_keys, d_keys);
      multiply(panel.count, keys.size, depth, as_transposed_left(d_scores_),
               as_right(keys_.from(keys.first, 0)), keys.first > 0 ? d_queries_ : Rows(), d_queries_);
    }
    write_rows(d_queries_, panel.count, by_query(call_.d_q, panel), attention_scale(shape_));
    if (panel.first + panel.count < shape_.queries) return;
    write_rows(d_keys_, shape_.keys, by_key(call_.d_k, panel));
    write_rows(d_values_, shape_.keys, by_key(call_.d_v, panel));
  }

 private:
  void start_head(const QueryPanel& panel) const {
    read_rows(by_key(call_.layer.v, panel), shape_.keys, values_);
    for (const Rows& sums : {d_keys_, d_values_}) std::fill_n(sums.data, shape_.keys * sums.stride, 0.0F);
  }

  /// A query's sum of weight * d_weight is out · d_out, so it is known before any block of keys is.
  void start_panel(const QueryPanel& panel) const {
    read_operands(call_.layer.q, call_.layer.k, panel);
    read_rows(by_query(dense(call_.d_out), panel), panel.count, d_out_);
    transpose_panel(d_out_, panel, d_out_columns_);
    const ConstRows out = by_query(dense(call_.out), panel);
    for (Index i = 0; i < panel.count; ++i) expected_[i] = dot(out[i], d_out_[i], shape_.depth);
  }

  /// Turns scores_ into the masked weights, and d_scores_ from those weights' gradient into the scores'.
  void differentiate_softmax(const QueryPanel& panel, Index first_key, Index keys) const {
    const MaskStream stream = open_mask(call_.layer.mask);
    const Index stride = shape_.keys;
    for (Index lane = 0; lane < panel.count; lane += kLanes) {
      const Index row = row_of(panel) + lane, count = panel.count - lane;
      const Rows scores = scores_.from(0, lane), d_scores = d_scores_.from(0, lane);
      const Vector largest = load(saved_.largest + row, count), expected = load(expected_ + lane, count);
      const Vector inverse_total = load(saved_.inverse_total + row, count);
      for (Index key = 0; key < keys; ++key) {
        const Vector weight = exp(load(scores[key]) - largest) * inverse_total;
        const Vector kept = stream.threshold > 0
                                ? mask_factors(stream, row * stride + first_key + key, stride)
                                : splat<Vector>(1);
        store(weight * kept, scores[key]);
        store(softmax_gradient(weight, load(d_scores[key]) * kept, expected), d_scores[key]);
      }
    }
  }

  const AttentionBackward& call_;
  const AttentionSaved saved_;
  const Rows values_, d_keys_, d_values_, d_queries_, d_out_, d_out_columns_, d_scores_;
  float* const expected_;
};

class AttentionWeightsPass : AttentionPass {
 public:
  AttentionWeightsPass(const AttentionWeights& call, Carver& scratch)
      : AttentionPass(call.shape, scratch, call.shape.keys), call_(call) {}

  void run(const QueryPanel& panel) const {
    const Index keys = keys_seen_by(panel);
    const Rows out =
        Rows{as<float>(call_.out), shape_.keys}.from(panel.sequence * shape_.queries + panel.first, 0);
    if (panel.head == 0) std::fill_n(out.data, panel.count * shape_.keys, 0.0F);
    read_operands(call_.q, call_.k, panel);
    score(panel, 0, keys);

    HWY_ALIGN float inverse_totals[kTileWidth];
    const auto share = [&](Index) TIDEGATE_LAMBDA { return splat<Vector>(1.0 / shape_.heads); };
    for (Index lane = 0; lane < panel.count; lane += kLanes) {
      store(exponentiate(scores_.from(0, lane), keys, share).inverse_total, inverse_totals + lane);
    }
    for (Index i = 0; i < panel.count; ++i) {
      for (Index key = 0; key < keys; ++key) out[i][key] += scores_[key][i] * inverse_totals[i];
    }
  }

 private:
  const AttentionWeights& call_;
};

template <class Pass, class AttentionCall>
Index scratch_of_pass(const AttentionCall& call) {
  Carver scratch;
  const Pass pass(call, scratch);
  return scratch.used;
}

template <class Pass, class AttentionCall>
void run_pass(const AttentionCall& call, const AttentionShape& shape) {
  Carver scratch{as<float>(call.scratch)};
  const Pass pass(call, scratch);
  for_each_query_panel(shape, [&](const QueryPanel& panel) TIDEGATE_LAMBDA { pass.run(panel); });
}

inline Workspace workspace(const AttentionForward& call) {
  return {scratch_of_pass<AttentionForwardPass>(call), AttentionSaved(call.layer.shape, {}).size};
}
inline Workspace workspace(const AttentionBackward& call) {
  return {scratch_of_pass<AttentionBackwardPass>(call)};
}
inline Workspace workspace(const AttentionWeights& call) {
  return {scratch_of_pass<AttentionWeightsPass>(call)};
}

inline void run(const AttentionForward& call) { run_pass<AttentionForwardPass>(call, call.layer.shape); }
inline void run(const AttentionBackward& call) { run_pass<AttentionBackwardPass>(call, call.layer.shape); }
inline void run(const AttentionWeights& call) { run_pass<AttentionWeightsPass>(call, call.shape); }
