#pragma once

// What the persistent and the per-step GRU kernels share: their buffers, and the part of a step that
// concerns one hidden unit. A "position" counts through [directions, batch, steps].

#include <tidegate/kernels/cuda/common.cuh>

namespace tidegate::kernels::cuda {

struct GruSizes {
  int batch, steps, hidden, directions;
};

/// What the forward pass leaves for the backward one, per position and unit. Null for inference.
struct GruSaved {
  float* gates;     ///< four values each
  float* previous;  ///< the state before the step
  float* masked;    ///< the same after recurrent dropout; without any, it is `previous`
};

struct GruForwardPass {
  GruSizes sizes;
  GruForward call;
  GruSaved saved;
  float* input_sums;  ///< [positions, 3 hidden], without the bias
};

/// A GRU has two sets of gate sums, each with weights and a bias of its own.
enum Side { kInputSide, kHiddenSide };

struct GruBackwardPass {
  GruSizes sizes;
  GruBackward call;
  GruSaved saved;
  float* d_sums[2];  ///< by Side, [positions, 3 hidden]
};

/// One hidden unit of one sequence in one direction.
struct Unit {
  GruSizes sizes;
  int direction, row, number;

  TIDEGATE_ANYWHERE int time(int step) const { return direction == 0 ? step : sizes.steps - 1 - step; }
  TIDEGATE_ANYWHERE int position(int step) const {
    return (direction * sizes.batch + row) * sizes.steps + time(step);
  }
  /// Its index in [batch, directions * hidden].
  __device__ int in_state() const { return (row * sizes.directions + direction) * sizes.hidden + number; }
  /// Its index in [batch, steps, directions * hidden].
  __device__ int in_states(int step) const {
    return ((row * sizes.steps + time(step)) * sizes.directions + direction) * sizes.hidden + number;
  }

  __device__ float mask(const GruLayer& layer) const {
    return mask_factor<float>(open_mask(layer.mask), in_state());
  }
  /// Its element of an optional [batch, directions * hidden] array.
  __device__ float state_or_zero(const void* state) const {
    return state != nullptr ? floats(state)[in_state()] : 0;
  }
  /// Its three values in one row of an [n, 3 hidden] array.
  __device__ GateSums<float> read_sums(const void* array, int array_row = 0) const {
    const float* r = floats(array) + (array_row * 3 * sizes.hidden + number);
    return {r[0], r[sizes.hidden], r[2 * sizes.hidden]};
  }
  __device__ void write_sums(float* array, int array_row, const GateSums<float>& sums) const {
    float* r = array + (array_row * 3 * sizes.hidden + number);
    r[0] = sums.r;
    r[sizes.hidden] = sums.z;
    r[2 * sizes.hidden] = sums.n;
  }
};

__device__ __forceinline__ GateSums<float> operator+(const GateSums<float>& a, const GateSums<float>& b) {
  return {a.r + b.r, a.z + b.z, a.n + b.n};
}

/// Saves a step for the backward pass, and writes the state that it led to.
__device__ __forceinline__ void write_step(const GruForwardPass& pass, const Unit& unit, int step,
                                           const Gates<float>& gates, float previous, float mask,
                                           float state) {
  if (pass.saved.gates != nullptr) {
    const int at = unit.position(step) * unit.sizes.hidden + unit.number;
    quads(pass.saved.gates)[at] = {gates.r, gates.z, gates.n, gates.hidden_n};
    pass.saved.previous[at] = previous;
    if (pass.saved.masked != pass.saved.previous) pass.saved.masked[at] = previous * mask;
  }
  if (pass.call.states != nullptr) floats(pass.call.states)[unit.in_states(step)] = state;
}

/// All that the backward pass reads about one unit at one step.
struct SavedStep {
  Gates<float> gates;
  float previous, d_output;
};

__device__ __forceinline__ SavedStep read_step(const GruBackwardPass& pass, const Unit& unit, int step) {
  const int at = unit.position(step) * unit.sizes.hidden + unit.number;
  const float4 gates = quads(pass.saved.gates)[at];
  return {{gates.x, gates.y, gates.z, gates.w},
          pass.saved.previous[at],
          pass.call.d_states != nullptr ? floats(pass.call.d_states)[unit.in_states(step)] : 0};
}

__device__ __forceinline__ GateSums<float> gradients_of(int side, const Gates<float>& d) {
  return {d.r, d.z, side == kInputSide ? d.n : d.hidden_n};
}

// ---- The recurrence over time, in two ways ----

/// Rows whose sum is a bias's gradient: for each Side, [directions, rows, 3 hidden].
struct BiasTerms {
  float* by_side[2];
  Index rows;
};

constexpr Index kWidestPersistentGru = 192;

/// The reals that the persistent kernels' copy of one direction's hidden weights takes.
Index persistent_weight_count(const GruPack& call);
void pack_persistent(Recorder& graph, const GruPack& call);
void forward_persistent(Recorder& graph, const GruForwardPass& pass);
BiasTerms backward_persistent(Recorder& graph, const GruBackwardPass& pass);

void forward_per_step(Recorder& graph, const GruForwardPass& pass);
BiasTerms backward_per_step(Recorder& graph, const GruBackwardPass& pass);

}  // namespace tidegate::kernels::cuda
