// What the passes of multi-head attention share. They take one head and one panel of queries at a time.
// Scores are held transposed, as [keys, queries], so that a lane is a query and softmax needs no sums across
// lanes.

struct Head {
  Index sequence, number;
};

/// Queries [first, first + count), which fill `vectors` vectors.
struct QueryPanel {
  Index first, count, vectors;
};

/// Each query's largest score and the inverse of its total, over [batch, heads, queries].
struct AttentionSaved {
  AttentionSaved(const AttentionShape& shape, Carver memory)
      : largest(memory.take(shape.batch * shape.heads * shape.queries)),
        inverse_total(memory.take(shape.batch * shape.heads * shape.queries)),
        size(memory.used) {}

  float *largest, *inverse_total;
  Index size;
};

/// Copies a head's keys and a panel's queries close together, and multiplies them.
class AttentionPass {
 public:
  /// A head's rows lie too far apart for the processor to foresee, so each head fetches the next one's.
  template <class Pass>
  static void run_all(Pass& pass) {
    const AttentionShape& shape = pass.shape_;
    for (Index i = 0, count = shape.batch * shape.heads; i < count; ++i) {
      pass.head_ = {i / shape.heads, i % shape.heads};
      pass.ahead_ = {};
      if (i + 1 < count) pass.look_ahead({(i + 1) / shape.heads, (i + 1) % shape.heads});
      pass.start_head();
      for (Pieces vectors{ceil_div(shape.queries, kLanes), kTileVectors}; vectors; ++vectors) {
        const Index first = vectors.first * kLanes;
        pass.run({first, std::min(vectors.size * kLanes, shape.queries - first), vectors.size});
      }
    }
  }

 protected:
  /// Scores are in units of ln 2, which spares each exponential a multiplication.
  static constexpr double kLog2E = std::numbers::log2e;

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
  Rows rows_of(const Heads& array, Head head, Index length) const {
    return Rows{as<float>(array.data), array.row_stride}.from(head.sequence * length,
                                                              array.offset + head.number * shape_.depth);
  }
  Rows by_key(const Heads& array) const { return rows_of(array, head_, shape_.keys); }
  Rows by_query(const Heads& array, const QueryPanel& panel) const {
    return rows_of(array, head_, shape_.queries).from(panel.first, 0);
  }
  void fetch(Head head, Index length, std::initializer_list<Heads> arrays) {
    for (const Heads& array : arrays) ahead_.add(rows_of(array, head, length), length, shape_.depth);
  }
  Index row_of(const QueryPanel& panel) const {
    return attention_row(shape_, head_.sequence, head_.number, panel.first);
  }
  Index keys_seen_by(const QueryPanel& panel) const {
    return visible_keys(shape_, panel.first + panel.count - 1);
  }

  void read_rows(ConstRows from, Index count, Rows to, double factor = 1) const {
    const Vector scale = splat<Vector>(factor);
    for (Index i = 0; i < shape_.depth; i += kLanes) {
      const Index units = shape_.depth - i;
      for (Index row = 0; row < count; ++row) store(load(from[row] + i, units) * scale, to[row] + i);
    }
  }
  void transpose_panel(ConstRows rows, const QueryPanel& panel, Rows columns) const {
    if (panel.count % kLanes != 0) std::fill_n(columns.data, shape_.depth * kTileWidth, 0.0F);
    transpose(rows, panel.count, shape_.depth, columns);
  }
  void read_queries(const Heads& q, const QueryPanel& panel) const {
    read_rows(by_query(q, panel), panel.count, queries_, attention_scale(shape_) * kLog2E);
    transpose_panel(queries_, panel, query_columns_);
  }

  /// Fills scores_ for keys [first, first + count). A key that a query may not see scores minus infinity.
  void score(const QueryPanel& panel, Index first, Index count) {
    multiply_panel(count, panel.vectors,
                   {shape_.depth, as_left(keys_.from(first, 0)), query_columns_, {}, scores_}, &ahead_);
    for (Index key = std::max(first, panel.first); shape_.causal && key < first + count; ++key) {
      std::fill_n(scores_[key - first], key - panel.first, -INFINITY);
    }
  }

  const AttentionShape shape_;
  const Rows keys_, queries_, query_columns_, scores_;
  Head head_{};
  Lookahead ahead_{};
};

/// The dropout of one vector of queries' weights. Each pass applies the factor of the kept ones elsewhere.
template <bool kActive>
struct WeightDropout {
  TIDEGATE_MATH Vector operator()(Index key, Vector x) const {
    if constexpr (kActive) return hn::IfThenZeroElse(dropped(stream, first_element + key, keys), x);
    return x;
  }

  MaskStream stream;
  Index first_element, keys;
};

template <class Use>
TIDEGATE_MATH void with_dropout(const MaskStream& stream, Index first_element, Index keys, Use use) {
  if (stream.threshold > 0) return use(WeightDropout<true>{stream, first_element, keys});
  use(WeightDropout<false>{});
}

template <class Pass, class AttentionCall>
Index scratch_of_pass(const AttentionCall& call) {
  Carver scratch;
  const Pass pass(call, scratch);
  return scratch.used;
}

template <class Pass, class AttentionCall>
void run_pass(const AttentionCall& call) {
  Carver scratch{as<float>(call.scratch)};
  Pass pass(call, scratch);
  AttentionPass::run_all(pass);
}
