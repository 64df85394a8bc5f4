// How the GRU lays out its packed weights and what it saves. Hidden units come in blocks of one vector; the
// units that pad the last block have zero weights, so their states and gradients stay zero.

/// Steps are taken in chunks of about this many rows (steps * batch), which stay in the second-level cache
/// and are deep enough for the weight gradients to be efficient products.
inline constexpr Index kChunkRows = 128;

struct GruSizes : GruShape {
  explicit GruSizes(const GruShape& shape) : GruShape(shape) {}

  Index blocks = ceil_div(hidden, kLanes);
  Index padded_hidden = blocks * kLanes;
  Index padded_inputs = round_up(inputs, kLanes);
  Index chunk_steps = std::clamp<Index>(kChunkRows / batch, 1, steps);
  Index chunk_rows = chunk_steps * batch;
  Index state_stride = spread_stride(padded_hidden);
  Index input_stride = spread_stride(padded_inputs);
  /// From one sequence to the next in the layer's output.
  Index output_stride = steps * directions * hidden;

  Index time_of(Index direction, Index step) const { return direction == 0 ? step : steps - 1 - step; }
};

/// The backward pass keeps gate gradients in the order n, r, z, hidden n, so that the input's three and the
/// hidden state's three are each one run of columns. This is the gate (r, z, n = 0, 1, 2) in each input slot.
inline constexpr Index kInputGateOrder[3] = {2, 0, 1};

struct GruPacked {
  GruPacked(const GruSizes& size, Carver& memory, bool for_backward)
      : input(memory.take(size.blocks * size.inputs * kTileWidth)),
        hidden(memory.take(size.blocks * size.hidden * kTileWidth)),
        input_bias(memory.take(size.blocks * kTileWidth)),
        hidden_bias(memory.take(size.blocks * kTileWidth)),
        to_input(memory.take(for_backward ? 3 * size.padded_hidden * size.padded_inputs : 0)),
        to_hidden(memory.take(for_backward ? 3 * size.padded_hidden * size.padded_hidden : 0)) {}

  /// Forward: a panel per block, whose three vectors are the block's r, z and n.
  float *input, *hidden, *input_bias, *hidden_bias;
  /// Backward: the right operands that take gate gradients to the input and to the previous state.
  float *to_input, *to_hidden;
};

inline GruPacked packed_weights(const GruLayer& layer, const GruSizes& size, Index direction) {
  Carver memory{const_cast<float*>(as<float>(layer.packed[direction]))};
  return {size, memory, layer.saved != nullptr};
}

struct GruSaved {
  GruSaved(const GruSizes& size, Carver& memory)
      : states{memory.take((size.steps + 1) * size.batch * size.state_stride), size.state_stride},
        gates(memory.take(size.steps * size.batch * 4 * size.padded_hidden)) {}

  Rows states;   ///< [steps + 1, batch]: the state before each step, in the order that steps are taken
  float* gates;  ///< [steps, blocks, batch, 4 vectors]: both passes walk it straight through
};

inline Workspace workspace(const GruPack& call) {
  Carver memory;
  const GruPacked layout(GruSizes(call.shape), memory, call.for_backward);
  return {.packed = memory.used};
}

/// weights[3 hidden, depth] becomes [blocks, depth, 3 vectors].
inline void pack_gate_panels(const GruSizes& size, const void* weights, Index depth, float* panels) {
  for (Index block = 0; block < size.blocks; ++block) {
    const Index unit = block * kLanes, units = std::min(kLanes, size.hidden - unit);
    float* panel = panels + block * depth * kTileWidth;
    if (units < kLanes) std::fill_n(panel, depth * kTileWidth, 0.0F);
    for (Index gate = 0; gate < 3; ++gate) {
      const ConstRows rows{as<float>(weights) + (gate * size.hidden + unit) * depth, depth};
      transpose(rows, units, depth, {panel + gate * kLanes, kTileWidth});
    }
  }
}

/// weights[3 hidden, columns] becomes a right operand of depth 3 padded_hidden, with its gates in `order`.
inline void pack_gate_rows(const GruSizes& size, const void* weights, Index columns, const Index (&order)[3],
                           float* panels) {
  const Index depth = 3 * size.padded_hidden;
  if (size.hidden < size.padded_hidden) std::fill_n(panels, depth * round_up(columns, kLanes), 0.0F);
  for (Index slot = 0; slot < 3; ++slot) {
    const Matrix gate{as<float>(weights) + order[slot] * size.hidden * columns, columns, 1};
    pack_panels(gate, size.hidden, columns, panels, depth, slot * size.padded_hidden);
  }
}

inline void run(const GruPack& call) {
  const GruSizes size(call.shape);
  Carver memory{as<float>(call.packed)};
  const GruPacked packed(size, memory, call.for_backward);
  pack_gate_panels(size, call.weights.input, size.inputs, packed.input);
  pack_gate_panels(size, call.weights.hidden, size.hidden, packed.hidden);
  pack_gate_panels(size, call.weights.input_bias, 1, packed.input_bias);
  pack_gate_panels(size, call.weights.hidden_bias, 1, packed.hidden_bias);
  if (!call.for_backward) return;
  pack_gate_rows(size, call.weights.input, size.inputs, kInputGateOrder, packed.to_input);
  pack_gate_rows(size, call.weights.hidden, size.hidden, {0, 1, 2}, packed.to_hidden);
}

/// One direction's part of a [batch, directions * hidden] array, which may be absent.
template <class Float>
RowsOf<Float> own_half(const GruSizes& size, Float* data, Index direction) {
  return RowsOf<Float>{data, size.directions * size.hidden}.from(0, direction * size.hidden);
}

/// One direction's part of a [batch, steps, directions * hidden] array at one step.
template <class Float>
RowsOf<Float> own_half_at(const GruSizes& size, Float* data, Index direction, Index step) {
  const Index column = (size.time_of(direction, step) * size.directions + direction) * size.hidden;
  return RowsOf<Float>{data, size.output_stride}.from(0, column);
}

/// Copies a state in from the caller's layout; an absent one is zero.
inline void read_state(const GruSizes& size, ConstRows from, Rows to) {
  for (Index row = 0; row < size.batch; ++row) {
    if (from.data != nullptr) {
      copy_padded(from[row], size.hidden, to[row]);
    } else {
      std::fill_n(to[row], size.padded_hidden, 0.0F);
    }
  }
}

/// Copies a state out to the caller's layout, if it is wanted.
inline void write_state(const GruSizes& size, ConstRows from, Rows to) {
  for (Index row = 0; to.data != nullptr && row < size.batch; ++row)
    copy_scaled(from[row], size.hidden, 1, to[row]);
}

/// Asks for some steps of an array like the layer's input, as far as there are any.
inline void want_steps(const GruSizes& size, const void* x, Index direction, Index first_step,
                       Lookahead& ahead) {
  const Index first = std::max<Index>(0, first_step),
              end = std::min(first_step + size.chunk_steps, size.steps);
  const ConstRows sequences{as<float>(x), size.steps * size.inputs};
  if (first >= end) return;
  ahead.add(sequences.from(0, (direction == 0 ? first : size.steps - end) * size.inputs), size.batch,
            (end - first) * size.inputs);
}

/// Copies the inputs of `count` steps into [count, batch] rows. In place, rows would collide in the cache.
inline void gather_inputs(const GruLayer& layer, const GruSizes& size, Index direction, Index first_step,
                          Index count, Rows to) {
  const ConstRows x{as<float>(layer.x), size.inputs};
  for (Index row = 0; row < size.batch; ++row) {
    for (Index i = 0; i < count; ++i) {
      copy_padded(x[row * size.steps + size.time_of(direction, first_step + i)], size.inputs,
                  to[i * size.batch + row]);
    }
  }
}

inline void draw_recurrent_mask(const GruLayer& layer, const GruSizes& size, Index direction, Rows mask) {
  const MaskStream stream = open_mask(layer.mask);
  for (Index row = 0; row < size.batch; ++row) {
    for (Index unit = 0; unit < size.hidden; unit += kLanes) {
      store(mask_factors(stream, (row * size.directions + direction) * size.hidden + unit), mask[row] + unit);
    }
  }
}

/// out = start + mask * states, for one step's rows; a null start is zero.
inline void apply_mask(const GruSizes& size, ConstRows mask, ConstRows states, ConstRows start, Rows out) {
  for (Index row = 0; row < size.batch; ++row) {
    for (Index unit = 0; unit < size.hidden; unit += kLanes) {
      const Vector base = start.data != nullptr ? load(start[row] + unit) : hn::Zero(Floats());
      store(hn::MulAdd(load(mask[row] + unit), load(states[row] + unit), base), out[row] + unit);
    }
  }
}
