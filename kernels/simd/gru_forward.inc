// The GRU forward pass. For each tile of sequences and block of units, the input product, the hidden product
// and the gates follow one another while their values are in the first-level cache.

class GruForwardPass {
 public:
  GruForwardPass(const GruForward& call, Carver& scratch)
      : call_(call),
        size_(call.layer.shape),
        inputs_{scratch.take(size_.chunk_rows * size_.input_stride), size_.input_stride},
        input_sums_{scratch.take(hoists_inputs() ? size_.chunk_rows * sums_stride() : 0), sums_stride()},
        hidden_sums_{scratch.take(hoists_inputs() ? size_.batch * sums_stride() : 0), sums_stride()},
        two_states_{scratch.take(2 * size_.batch * size_.state_stride), size_.state_stride},
        mask_{scratch.take(size_.batch * size_.state_stride), size_.state_stride},
        masked_{scratch.take(size_.batch * size_.state_stride), size_.state_stride} {}

  void run(Index direction, const GruSaved& saved) const {
    const GruPacked weights = packed_weights(call_.layer, size_, direction);
    const bool masks = call_.layer.mask.rate > 0;
    if (masks) draw_recurrent_mask(call_.layer, size_, direction, mask_);
    read_state(size_, own_half(size_, as<float>(call_.initial), direction), state_before(saved, 0));

    for (Index first = 0; first < size_.steps; first += size_.chunk_steps) {
      const Index count = std::min(size_.chunk_steps, size_.steps - first);
      gather_inputs(call_.layer, size_, direction, first, count, inputs_);
      Lookahead next_inputs;
      want_steps(size_, call_.layer.x, direction, first + count, next_inputs);
      if (hoists_inputs()) multiply_inputs(weights, count * size_.batch);
      for (Index step = first; step < first + count; ++step) {
        const Rows previous = state_before(saved, step);
        if (masks) apply_mask(size_, mask_, previous, {}, masked_);
        const Step rows{.chunk_row = (step - first) * size_.batch,
                        .previous = previous,
                        .recurrent = masks ? masked_ : previous,
                        .next = state_before(saved, step + 1),
                        .output = own_half_at(size_, as<float>(call_.states), direction, step),
                        .gates = Rows{saved.gates, 4 * kLanes}.from(step * size_.blocks * size_.batch, 0)};
        hoists_inputs() ? advance_few_rows(weights, rows, step % 2 == 1)
                        : advance_by_tiles(weights, rows, next_inputs);
      }
    }
    write_state(size_, state_before(saved, size_.steps), own_half(size_, as<float>(call_.last), direction));
  }

 private:
  /// The sums of this many sequences stay in the first-level cache.
  static constexpr Index kGroupRows = 32;

  struct Step {
    Index chunk_row;
    ConstRows previous, recurrent;
    Rows next, output, gates;
  };

  /// A batch too small to fill a tile takes the input product for a whole chunk of steps at once.
  bool hoists_inputs() const { return size_.batch < kTileRows; }
  Index sums_stride() const { return spread_stride(size_.blocks * kTileWidth); }

  Rows state_before(const GruSaved& saved, Index step) const {
    return saved.gates != nullptr ? saved.states.from(step * size_.batch, 0)
                                  : two_states_.from(step % 2 * size_.batch, 0);
  }

  Tile input_tile(const GruPacked& weights, Index block, Index row, Rows out) const {
    return {size_.inputs,
            as_left(inputs_.from(row, 0)),
            {weights.input + block * size_.inputs * kTileWidth, kTileWidth},
            {weights.input_bias + block * kTileWidth, 0},
            out};
  }

  Tile hidden_tile(const GruPacked& weights, Index block, ConstRows states, Rows out) const {
    return {size_.hidden,
            as_left(states),
            {weights.hidden + block * size_.hidden * kTileWidth, kTileWidth},
            {weights.hidden_bias + block * kTileWidth, 0},
            out};
  }

  void multiply_inputs(const GruPacked& weights, Index rows) const {
    for (Index block = 0; block < size_.blocks; ++block) {
      multiply_panel(rows, 3, input_tile(weights, block, 0, input_sums_.from(0, block * kTileWidth)));
    }
  }

  template <class V>
  TIDEGATE_MATH static GateSums<V> load_sums(ConstRows from) {
    return {load<V>(from.data, from.stride), load<V>(from.data + kLanes, from.stride),
            load<V>(from.data + 2 * kLanes, from.stride)};
  }

  /// Where the operands and results of some vectors of units lie: those of one block in several sequences, or
  /// of several blocks in one sequence.
  struct Places {
    ConstRows input_sums, hidden_sums, previous;
    Rows next, output, gates;
  };

  TIDEGATE_MATH static void apply_gates(const Places at, Index count, Index units) {
    for_each_bundle(count, [&]<class V>(Index i, V) TIDEGATE_LAMBDA {
      const Gates<V> gates =
          gru_gates(load_sums<V>(at.input_sums.from(i, 0)), load_sums<V>(at.hidden_sums.from(i, 0)));
      const V state = gru_next_state(gates, load<V>(at.previous[i], at.previous.stride));
      store(state, at.next[i], at.next.stride);
      if (at.output.data != nullptr) store(state, at.output[i], at.output.stride, units);
      if (at.gates.data == nullptr) return;
      store(gates.r, at.gates[i], at.gates.stride);
      store(gates.z, at.gates[i] + kLanes, at.gates.stride);
      store(gates.n, at.gates[i] + 2 * kLanes, at.gates.stride);
      store(gates.hidden_n, at.gates[i] + 3 * kLanes, at.gates.stride);
    });
  }

  HWY_NOINLINE void advance_by_tiles(const GruPacked& weights, const Step step,
                                     Lookahead& next_inputs) const {
    HWY_ALIGN float input_tile_sums[kGroupRows * kTileWidth], hidden_tile_sums[kGroupRows * kTileWidth];
    const Rows input_sums{input_tile_sums, kTileWidth}, hidden_sums{hidden_tile_sums, kTileWidth};
    for (Index block = 0; block < size_.blocks; ++block) {
      for (Index first = 0; first < size_.batch; first += kGroupRows) {
        const Index rows = std::min(kGroupRows, size_.batch - first);
        const Index unit = block * kLanes;
        const Places at{input_sums,
                        hidden_sums,
                        step.previous.from(first, unit),
                        step.next.from(first, unit),
                        step.output.from(first, unit),
                        step.gates.from(block * size_.batch + first, 0)};
        Lookahead results;
        results.add(at.gates, rows, 4 * kLanes);
        if (at.gates.data != nullptr) results.add(at.next, rows, kLanes);
        results.add(at.output, rows, kLanes);
        multiply_panel(rows, 3, input_tile(weights, block, step.chunk_row + first, input_sums), &next_inputs);
        multiply_panel(rows, 3, hidden_tile(weights, block, step.recurrent.from(first, 0), hidden_sums),
                       &results);
        apply_gates(at, rows, size_.hidden - unit);
      }
    }
  }

  /// With few rows, a step waits for the weights and for the gates' long chains of arithmetic. So every other
  /// step starts with the weights that the last one left in the first-level cache, and the gates of all
  /// blocks come together, where they overlap.
  TIDEGATE_MATH void advance_few_rows(const GruPacked& weights, const Step& step, bool reversed) const {
    for (Index i = 0; i < size_.blocks; ++i) {
      const Index block = reversed ? size_.blocks - 1 - i : i;
      multiply_tile(size_.batch, 3,
                    hidden_tile(weights, block, step.recurrent, hidden_sums_.from(0, block * kTileWidth)));
    }
    for (Index row = 0; row < size_.batch; ++row) {
      apply_gates({{input_sums_[step.chunk_row + row], kTileWidth},
                   {hidden_sums_[row], kTileWidth},
                   {step.previous[row], kLanes},
                   {step.next[row], kLanes},
                   {},
                   {step.gates.from(row, 0).data, size_.batch * step.gates.stride}},
                  size_.blocks, kLanes);
    }
    write_state(size_, step.next, step.output);
  }

  const GruForward& call_;
  const GruSizes size_;
  const Rows inputs_, input_sums_, hidden_sums_, two_states_, mask_, masked_;
};

inline Workspace workspace(const GruForward& call) {
  Carver scratch, saved;
  const GruForwardPass pass(call, scratch);
  const GruSaved one_direction(GruSizes(call.layer.shape), saved);
  return {.scratch = scratch.used, .saved = saved.used * call.layer.shape.directions};
}

inline void run(const GruForward& call) {
  Carver scratch{as<float>(call.scratch)}, saved{as<float>(call.layer.saved)};
  const GruForwardPass pass(call, scratch);
  const GruSizes size(call.layer.shape);
  for (Index direction = 0; direction < size.directions; ++direction)
    pass.run(direction, GruSaved(size, saved));
}
