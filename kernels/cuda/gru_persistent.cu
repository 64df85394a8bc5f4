// The whole recurrence in one launch. A block takes one sequence in one direction, keeps the hidden weights
// resident, and needs one barrier per step and none with other blocks. A batch of 64 in two directions is 128
// blocks, about one for each multiprocessor of an H100.
//
// The width is padded with zero weights to a multiple of 32. A warp has 16 units, and each unit has a lane in
// both halves of the warp.

#include <tidegate/kernels/cuda/gru.cuh>
#include <tidegate/kernels/cuda/resident_matrix.cuh>

namespace tidegate::kernels::cuda {
namespace {

constexpr int kHalfWarp = kWarp / 2;

TIDEGATE_ANYWHERE constexpr int padded_width(int hidden) { return divide_up(hidden, kWarp) * kWarp; }
__device__ int unit_of(int thread) { return thread / kWarp * kHalfWarp + thread % kHalfWarp; }
__device__ int half_of(int thread) { return thread % kWarp / kHalfWarp; }

/// A thread's sums are its unit's three gates, over half of the state.
TIDEGATE_ANYWHERE constexpr Tiling forward_tiling(int width) { return {2 * width, 3, 2, width / 8}; }

/// A thread's sums are four units' state gradients, over an eighth of the gate gradients. With one unit each,
/// reading the vector would take longer than the arithmetic.
TIDEGATE_ANYWHERE constexpr Tiling backward_tiling(int width) { return {2 * width, 4, 8, 3 * width / 32}; }
/// The first is the thread's own unit, and the others are those of the lanes that it swaps sums with.
__device__ int backward_unit(int thread, int output) { return unit_of(thread ^ (4 * output)); }

/// Writes the matrix as forward_tiling deals it out and then, in the grid's second row, as backward_tiling
/// does.
__global__ void pack_hidden_weights(const GruPack call) {
  const int hidden = call.shape.hidden, width = padded_width(hidden), count = 3 * width * width;
  const bool backward = blockIdx.y == 1;
  const Tiling tiling = backward ? backward_tiling(width) : forward_tiling(width);
  for_own_elements(count, [&](int i) {
    const int quad = i / 4, thread = quad % tiling.threads, output = quad / tiling.threads % tiling.outputs;
    const int along = 4 * tiling.vector_quad(quad / tiling.chunk_quads(), thread) + i % 4;
    const int gate = backward ? along / width : output;
    const int row = backward ? along % width : unit_of(thread);
    const int column = backward ? backward_unit(thread, output) : along;
    floats(call.packed)[blockIdx.y * count + i] =
        row < hidden && column < hidden ? floats(call.weights.hidden)[(gate * hidden + row) * hidden + column]
                                        : 0;
  });
}

/// Threads of the padding repeat the last unit's reads. Their results meet zero weights, and are not written.
__device__ Unit own_unit(const GruSizes& sizes) {
  return {sizes, static_cast<int>(blockIdx.y), static_cast<int>(blockIdx.x),
          lesser(unit_of(threadIdx.x), sizes.hidden - 1)};
}

template <int kWidth>
__global__ void __launch_bounds__(2 * kWidth, 1)
    forward_sequence(const __grid_constant__ GruForwardPass pass, int shared_chunks) {
  const Unit unit = own_unit(pass.sizes);
  const int slot = unit_of(threadIdx.x), steps = pass.sizes.steps;
  const bool shares = half_of(threadIdx.x) == 0, writes = !shares && slot < pass.sizes.hidden;
  const GruLayer& layer = pass.call.layer;
  // Two copies of the masked state, so that a fast warp may write the next while a slow one reads this.
  float* states = shared_memory<float>();
  const ResidentMatrix<forward_tiling(kWidth)> weights(quads(layer.packed[unit.direction]),
                                                       quads(states + 2 * kWidth), shared_chunks);
  const GateSums<float> input_bias = unit.read_sums(layer.weights[unit.direction].input_bias);
  const GateSums<float> hidden_bias = unit.read_sums(layer.weights[unit.direction].hidden_bias);
  // The biases of r and z act only as a sum, which saves two registers.
  const GateSums<float> bias{input_bias.r + hidden_bias.r, input_bias.z + hidden_bias.z, input_bias.n};
  const float mask = unit.mask(layer);

  float state = unit.state_or_zero(pass.call.initial);
  GateSums<float> input = unit.read_sums(pass.input_sums, unit.position(0));
  if (shares) states[slot] = state * mask;
  for (int step = 0; step < steps; ++step) {
    __syncthreads();
    const auto half = weights.times(states + step % 2 * kWidth);
    const Gates<float> gates =
        gru_gates(input + bias, {sum_over_lanes(half.of[0], kHalfWarp), sum_over_lanes(half.of[1], kHalfWarp),
                                 sum_over_lanes(half.of[2], kHalfWarp) + hidden_bias.n});
    const float previous = state;
    state = gru_next_state(gates, previous);
    if (shares) states[(step + 1) % 2 * kWidth + slot] = state * mask;
    // Asked for now, the next step's sums arrive during its product.
    input = unit.read_sums(pass.input_sums, unit.position(lesser(step + 1, steps - 1)));
    if (writes) write_step(pass, unit, step, gates, previous, mask, state);
  }
  if (writes && pass.call.last != nullptr) floats(pass.call.last)[unit.in_state()] = state;
}

/// Each half of a warp writes one Side's gate gradients, and sums them over time for that side's bias.
template <int kWidth>
__global__ void __launch_bounds__(2 * kWidth, 1)
    backward_sequence(const __grid_constant__ GruBackwardPass pass, int shared_chunks,
                      const __grid_constant__ BiasTerms bias_terms) {
  const Unit unit = own_unit(pass.sizes);
  const int slot = unit_of(threadIdx.x), side = half_of(threadIdx.x);
  const bool writes = slot < pass.sizes.hidden;
  float* gradients = shared_memory<float>();  // [2 copies, 3 gates, kWidth]
  const float* packed = floats(pass.call.layer.packed[unit.direction]) + 3 * kWidth * kWidth;
  const ResidentMatrix<backward_tiling(kWidth)> weights(quads(packed), quads(gradients + 6 * kWidth),
                                                        shared_chunks);
  const float mask = unit.mask(pass.call.layer);

  float d_state = unit.state_or_zero(pass.call.d_last);
  GateSums<float> d_bias{};
  SavedStep saved = read_step(pass, unit, pass.sizes.steps - 1);
  for (int step = pass.sizes.steps - 1; step >= 0; --step) {
    d_state += saved.d_output;
    const GateSums<float> d = gradients_of(side, gru_gate_gradients(saved.gates, saved.previous, d_state));
    d_state *= saved.gates.z;
    float* vector = gradients + step % 2 * 3 * kWidth;
    if (side == kHiddenSide) {
      vector[slot] = d.r;
      vector[kWidth + slot] = d.z;
      vector[2 * kWidth + slot] = d.n;
    }
    // Asked for now, the earlier step's values arrive during this one's product.
    saved = read_step(pass, unit, step > 0 ? step - 1 : 0);
    if (writes) unit.write_sums(pass.d_sums[side], unit.position(step), d);
    d_bias = d_bias + d;
    __syncthreads();

    // Each swap halves the sums that a thread holds, until its own unit's is left.
    const auto part = weights.times(vector);
    const float own = part.of[0] + from_partner(part.of[1], 4),
                other = part.of[2] + from_partner(part.of[3], 4);
    d_state += mask * sum_over_lanes(own + from_partner(other, 8), kHalfWarp);
  }
  if (!writes) return;
  unit.write_sums(bias_terms.by_side[side], unit.direction * pass.sizes.batch + unit.row, d_bias);
  if (side == kInputSide && pass.call.d_initial != nullptr)
    floats(pass.call.d_initial)[unit.in_state()] = d_state;
}

/// Calls use(width) with the padded width as a compile-time constant.
template <int kWidth = kWarp, class Use>
void with_width(int hidden, Use use) {
  if (hidden <= kWidth) return use(std::integral_constant<int, kWidth>());
  if constexpr (kWidth < kWidestPersistentGru) with_width<kWidth + kWarp>(hidden, use);
}

/// Gives shared memory two copies of the vector, and then as many chunks as the card has room for.
template <class Kernel, class Pass, class... Extra>
void launch_sequences(Recorder& graph, Kernel kernel, const Tiling& tiling, const Pass& pass,
                      const Extra&... extra) {
  const size_t vector_bytes = 2 * tiling.chunks * tiling.slices * sizeof(float4);
  const size_t chunk_bytes = tiling.chunk_quads() * sizeof(float4);
  const int shared_chunks = std::min<int>(tiling.chunks - tiling.register_chunks(),
                                          (graph.device().shared_bytes() - vector_bytes) / chunk_bytes);
  const dim3 sequences(pass.sizes.batch, pass.sizes.directions);
  graph.launch(kernel, {sequences, tiling.threads, vector_bytes + shared_chunks * chunk_bytes}, pass,
               shared_chunks, extra...);
}

}  // namespace

Index persistent_weight_count(const GruPack& call) {
  const Index width = padded_width(call.shape.hidden);
  return (call.for_backward ? 2 : 1) * 3 * width * width;
}

void pack_persistent(Recorder& graph, const GruPack& call) {
  const int passes = call.for_backward ? 2 : 1;
  LaunchShape shape = over_elements(graph, persistent_weight_count(call) / passes);
  shape.blocks.y = passes;
  graph.launch(pack_hidden_weights, shape, call);
}

void forward_persistent(Recorder& graph, const GruForwardPass& pass) {
  with_width(pass.sizes.hidden, [&](auto width) {
    launch_sequences(graph, forward_sequence<width()>, forward_tiling(width), pass);
  });
}

BiasTerms backward_persistent(Recorder& graph, const GruBackwardPass& pass) {
  const auto [batch, steps, hidden, directions] = pass.sizes;
  const Index count = directions * batch * 3 * hidden;
  const BiasTerms terms{{graph.temporary<float>(count), graph.temporary<float>(count)}, batch};
  with_width(hidden, [&](auto width) {
    launch_sequences(graph, backward_sequence<width()>, backward_tiling(width), pass, terms);
  });
  return terms;
}

}  // namespace tidegate::kernels::cuda
