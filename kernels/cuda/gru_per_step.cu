// The recurrence for layers of any width: at each step, a cuBLAS product and one fused kernel.
// The directions are parallel branches of the graph.

#include <tidegate/kernels/cuda/gru.cuh>

namespace tidegate::kernels::cuda {
namespace {

/// One direction's values between launches.
struct Carried {
  int direction;
  float* state;    ///< [batch, hidden]: the state, or its gradient without the product's share
  float* product;  ///< what cuBLAS leaves: forward [batch, 3 hidden], backward [batch, hidden]
  float* masked;   ///< forward, [batch, hidden]: what cuBLAS reads
};

/// Completes `step` from its product, and prepares the next. Step -1 takes up the initial state.
__global__ void forward_step(const __grid_constant__ GruForwardPass pass, const Carried carried, int step) {
  const GruSizes sizes = pass.sizes;
  const GruWeights& weights = pass.call.layer.weights[carried.direction];
  for_own_elements(sizes.batch * sizes.hidden, [&](int i) {
    const Unit unit{sizes, carried.direction, i / sizes.hidden, i % sizes.hidden};
    const float mask = unit.mask(pass.call.layer);
    float state = step < 0 ? unit.state_or_zero(pass.call.initial) : carried.state[i];
    if (step >= 0) {
      const Gates<float> gates =
          gru_gates(unit.read_sums(pass.input_sums, unit.position(step)) + unit.read_sums(weights.input_bias),
                    unit.read_sums(carried.product, unit.row) + unit.read_sums(weights.hidden_bias));
      const float previous = state;
      state = gru_next_state(gates, previous);
      write_step(pass, unit, step, gates, previous, mask, state);
    }
    carried.state[i] = state;
    carried.masked[i] = state * mask;
    if (step == sizes.steps - 1 && pass.call.last != nullptr) floats(pass.call.last)[unit.in_state()] = state;
  });
}

/// Takes in the product of the step after `step`, and forms this one's gate gradients. Step -1 leaves the
/// initial state's gradient instead.
__global__ void backward_step(const __grid_constant__ GruBackwardPass pass, const Carried carried, int step) {
  const GruSizes sizes = pass.sizes;
  for_own_elements(sizes.batch * sizes.hidden, [&](int i) {
    const Unit unit{sizes, carried.direction, i / sizes.hidden, i % sizes.hidden};
    float d_state = step == sizes.steps - 1
                        ? unit.state_or_zero(pass.call.d_last)
                        : carried.state[i] + carried.product[i] * unit.mask(pass.call.layer);
    if (step < 0) {
      floats(pass.call.d_initial)[unit.in_state()] = d_state;
      return;
    }
    const SavedStep saved = read_step(pass, unit, step);
    d_state += saved.d_output;
    const Gates<float> d = gru_gate_gradients(saved.gates, saved.previous, d_state);
    unit.write_sums(pass.d_sums[kInputSide], unit.position(step), gradients_of(kInputSide, d));
    unit.write_sums(pass.d_sums[kHiddenSide], unit.position(step), gradients_of(kHiddenSide, d));
    carried.state[i] = d_state * saved.gates.z;
  });
}

}  // namespace

void forward_per_step(Recorder& graph, const GruForwardPass& pass) {
  const Index batch = pass.sizes.batch, hidden = pass.sizes.hidden, units = batch * hidden;
  graph.side_by_side(pass.sizes.directions, [&](Index direction) {
    const Carried carried{static_cast<int>(direction), graph.temporary<float>(units),
                          graph.temporary<float>(3 * units), graph.temporary<float>(units)};
    const Matrix transposed_weights{pass.call.layer.weights[direction].hidden, 1, hidden};
    graph.launch(forward_step, over_elements(graph, units), pass, carried, -1);
    for (int step = 0; step < pass.sizes.steps; ++step) {
      graph.multiply(
          {batch, hidden, 3 * hidden, {carried.masked, hidden, 1}, transposed_weights, carried.product});
      graph.launch(forward_step, over_elements(graph, units), pass, carried, step);
    }
  });
}

BiasTerms backward_per_step(Recorder& graph, const GruBackwardPass& pass) {
  const Index batch = pass.sizes.batch, steps = pass.sizes.steps, hidden = pass.sizes.hidden;
  const Index units = batch * hidden, sums = 3 * hidden;
  const int last_launch = pass.call.d_initial != nullptr ? -1 : 0;
  graph.side_by_side(pass.sizes.directions, [&](Index direction) {
    const Carried carried{static_cast<int>(direction), graph.temporary<float>(units),
                          graph.temporary<float>(units)};
    const Matrix weights{pass.call.layer.weights[direction].hidden, hidden, 1};
    for (int step = steps - 1;; --step) {
      graph.launch(backward_step, over_elements(graph, units), pass, carried, step);
      if (step == last_launch) break;
      const Unit first_row{pass.sizes, carried.direction};
      const Matrix d_sums{pass.d_sums[kHiddenSide] + first_row.position(step) * sums, steps * sums, 1};
      graph.multiply({batch, sums, hidden, d_sums, weights, carried.product});
    }
  });
  return {{pass.d_sums[kInputSide], pass.d_sums[kHiddenSide]}, batch * steps};
}

}  // namespace tidegate::kernels::cuda
