// The GRU backward pass. Only the state's gradient needs a product per step. Weight and input gradients are
// large products per chunk of steps, taken while the chunk's gate gradients are still in the cache.

class GruBackwardPass {
 public:
  GruBackwardPass(const GruBackward& call, Carver& scratch)
      : call_(call),
        size_(call.layer.shape),
        d_gates_(take(scratch, size_.chunk_rows, 4 * size_.padded_hidden)),
        inputs_(take(scratch, size_.chunk_rows, size_.padded_inputs)),
        d_state_(take(scratch, size_.batch, size_.padded_hidden)),
        d_masked_(take(scratch, size_.batch, size_.padded_hidden)),
        mask_(take(scratch, size_.batch, size_.padded_hidden)),
        masked_(take(scratch, size_.chunk_rows, size_.padded_hidden)),
        d_input_weights_(take(scratch, size_.inputs, gate_columns())),
        d_hidden_weights_(take(scratch, size_.hidden, gate_columns())),
        d_biases_(scratch.take(4 * size_.padded_hidden)) {}

  /// The first direction to run overwrites the input's gradient, and the second adds to it.
  void run(Index direction, const GruSaved& saved, bool adds_to_inputs) const {
    const GruPacked weights = packed_weights(call_.layer, size_, direction);
    if (masks()) draw_recurrent_mask(call_.layer, size_, direction, mask_);
    read_state(size_, own_half(size_, as<float>(call_.d_last), direction), d_state_);
    std::fill_n(d_biases_, 4 * size_.padded_hidden, 0.0F);

    for (Index end = size_.steps; end > 0; end -= size_.chunk_steps) {
      const Index first = std::max<Index>(0, end - size_.chunk_steps);
      for (Index step = end - 1; step >= first; --step) {
        const Index chunk_row = (step - first) * size_.batch;
        differentiate_gates(direction, saved, step, d_gates_.from(chunk_row, 0));
        if (masks())
          apply_mask(size_, mask_, saved.states.from(step * size_.batch, 0), {}, masked_.from(chunk_row, 0));
        Lookahead ahead = step > 0 ? operands_of_gates(direction, saved, step - 1) : Lookahead();
        if (step > 0 || call_.d_initial != nullptr) pass_to_previous_state(weights, chunk_row, ahead);
      }
      gather_inputs(call_.layer, size_, direction, first, end - first, inputs_);
      Lookahead ahead;
      want_steps(size_, call_.d_x, direction, end - size_.chunk_steps, ahead);
      want_steps(size_, call_.layer.x, direction, first - size_.chunk_steps, ahead);
      add_weight_gradients(masks() ? masked_ : saved.states.from(first * size_.batch, 0),
                           (end - first) * size_.batch, end < size_.steps, ahead);
      if (call_.d_x != nullptr) pass_to_inputs(weights, direction, first, end - first, adds_to_inputs);
    }
    write_state(size_, d_state_, own_half(size_, as<float>(call_.d_initial), direction));
    write_weight_gradients(call_.d_weights[direction]);
  }

 private:
  static Rows take(Carver& scratch, Index rows, Index width) {
    return {scratch.take(rows * spread_stride(width)), spread_stride(width)};
  }
  bool masks() const { return call_.layer.mask.rate > 0; }
  Index gate_columns() const { return 3 * size_.padded_hidden; }

  Lookahead operands_of_gates(Index direction, const GruSaved& saved, Index step) const {
    const Index batch = size_.batch, width = size_.padded_hidden;
    Lookahead ahead;
    ahead.add({saved.gates + step * batch * 4 * width, 4 * width}, batch, 4 * width);
    ahead.add(saved.states.from(step * batch, 0), batch, width);
    ahead.add(own_half_at(size_, as<float>(call_.d_states), direction, step), batch, size_.hidden);
    return ahead;
  }

  /// Leaves in d_state_ the share that reaches the previous state directly.
  void differentiate_gates(Index direction, const GruSaved& saved, Index step, const Rows d_gates) const {
    const Index batch = size_.batch, width = size_.padded_hidden;
    const ConstRows d_output = own_half_at(size_, as<float>(call_.d_states), direction, step);
    const ConstRows previous = saved.states.from(step * batch, 0);
    const Rows d_states = d_state_;
    const float* from = saved.gates + step * batch * 4 * width;
    for (Index unit = 0; unit < width; unit += kLanes) {
      const Index units = size_.hidden - unit;
      Gates<Vector> d_bias = load_gradients(d_biases_ + unit, width);
      for (Index row = 0; row < batch; ++row, from += 4 * kLanes) {
        const Gates<Vector> gates{load(from), load(from + kLanes), load(from + 2 * kLanes),
                                  load(from + 3 * kLanes)};
        Vector d_state = load(d_states[row] + unit);
        if (d_output.data != nullptr) d_state += load(d_output[row] + unit, units);
        const Gates<Vector> d = gru_gate_gradients(gates, load(previous[row] + unit), d_state);
        store(d_state * gates.z, d_states[row] + unit);
        store_gradients(d, d_gates[row] + unit, width);
        d_bias = {d_bias.r + d.r, d_bias.z + d.z, d_bias.n + d.n, d_bias.hidden_n + d.hidden_n};
      }
      store_gradients(d_bias, d_biases_ + unit, width);
    }
  }

  TIDEGATE_MATH static Gates<Vector> load_gradients(const float* from, Index width) {
    return {load(from + width), load(from + 2 * width), load(from), load(from + 3 * width)};
  }

  TIDEGATE_MATH static void store_gradients(const Gates<Vector>& d, float* to, Index width) {
    store(d.n, to);
    store(d.r, to + width);
    store(d.z, to + 2 * width);
    store(d.hidden_n, to + 3 * width);
  }

  void pass_to_previous_state(const GruPacked& weights, Index chunk_row, Lookahead& ahead) const {
    multiply(size_.batch, gate_columns(), size_.hidden,
             as_left(d_gates_.from(chunk_row, size_.padded_hidden)),
             packed_right(weights.to_hidden, gate_columns()), masks() ? Rows() : d_state_,
             masks() ? d_masked_ : d_state_, &ahead);
    if (masks()) apply_mask(size_, mask_, d_masked_, d_state_, d_state_);
  }

  /// The gradients are summed transposed, so that even a single input column fills whole vectors.
  void add_weight_gradients(ConstRows states, Index rows, bool started, Lookahead& ahead) const {
    multiply(size_.inputs, rows, gate_columns(), as_transposed_left(inputs_), as_right(d_gates_),
             started ? d_input_weights_ : Rows(), d_input_weights_, &ahead);
    multiply(size_.hidden, rows, gate_columns(), as_transposed_left(states),
             as_right(d_gates_.from(0, size_.padded_hidden)), started ? d_hidden_weights_ : Rows(),
             d_hidden_weights_, &ahead);
  }

  void pass_to_inputs(const GruPacked& weights, Index direction, Index first_step, Index count,
                      bool adds) const {
    const Rows d_inputs = inputs_;  // the chunk's inputs are no longer needed
    const Rows d_x{as<float>(call_.d_x), size_.inputs};
    const Index inputs = size_.inputs;
    multiply(count * size_.batch, gate_columns(), inputs, as_left(d_gates_),
             packed_right(weights.to_input, gate_columns()), {}, d_inputs);
    for (Index row = 0; row < size_.batch; ++row) {
      for (Index i = 0; i < count; ++i) {
        const float* from = d_inputs[i * size_.batch + row];
        float* to = d_x[row * size_.steps + size_.time_of(direction, first_step + i)];
        for (Index j = 0; j < inputs; j += kLanes) {
          store(adds ? load(from + j) + load(to + j, inputs - j) : load(from + j), to + j, inputs - j);
        }
      }
    }
  }

  void write_weight_gradients(const GruWeights& to) const {
    const Index hidden = size_.hidden, inputs = size_.inputs;
    for (Index slot = 0; slot < 3; ++slot) {
      const Index column = slot * size_.padded_hidden, input_row = kInputGateOrder[slot] * hidden;
      transpose(d_input_weights_.from(0, column), inputs, hidden,
                {as<float>(to.input) + input_row * inputs, inputs});
      transpose(d_hidden_weights_.from(0, column), hidden, hidden,
                {as<float>(to.hidden) + slot * hidden * hidden, hidden});
      std::copy_n(d_biases_ + column, hidden, as<float>(to.input_bias) + input_row);
      std::copy_n(d_biases_ + column + size_.padded_hidden, hidden,
                  as<float>(to.hidden_bias) + slot * hidden);
    }
  }

  const GruBackward& call_;
  const GruSizes size_;
  const Rows d_gates_, inputs_, d_state_, d_masked_, mask_, masked_, d_input_weights_, d_hidden_weights_;
  float* const d_biases_;
};

inline Workspace workspace(const GruBackward& call) {
  Carver scratch;
  const GruBackwardPass pass(call, scratch);
  return {.scratch = scratch.used};
}

inline void run(const GruBackward& call) {
  Carver scratch{as<float>(call.scratch)}, memory{as<float>(call.layer.saved)};
  const GruBackwardPass pass(call, scratch);
  const GruSizes size(call.layer.shape);
  const GruSaved saved[2] = {{size, memory}, {size, memory}};
  // The direction that ran last goes first: part of what it saved is still in the cache.
  for (Index direction = size.directions - 1; direction >= 0; --direction) {
    pass.run(direction, saved[direction], direction + 1 < size.directions);
  }
}
