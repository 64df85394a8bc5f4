#pragma once

// The GRU at its most readable: one product for all inputs, then one product and one fused pass per step.

#include <algorithm>
#include <array>
#include <utility>

#include <tidegate/kernels/eigen/common.hpp>

namespace tidegate::kernels::eigen {

/// What is saved per direction, sequence and step: the four gate values and the state before the step.
inline constexpr Index kSavedPerUnit = 5;

inline Workspace workspace(const GruForward& call) {
  const auto [batch, steps, inputs, hidden, directions] = call.layer.shape;
  return {.scratch = batch * hidden * (3 * steps + 6),
          .saved = directions * batch * steps * kSavedPerUnit * hidden};
}

inline Workspace workspace(const GruBackward& call) {
  const auto [batch, steps, inputs, hidden, directions] = call.layer.shape;
  return {.scratch = batch * hidden * (7 * steps + 3)};
}

/// The views that both passes of one direction need, and the scratch that is left for more.
template <class T>
struct GruDirection {
  GruDirection(const GruLayer& of, Index which, void* free_scratch)
      : layer(of), shape(of.shape), direction(which), scratch(as<T>(free_scratch)) {
    const MaskStream stream = open_mask(layer.mask);
    for (Index row = 0; row < shape.batch; ++row) {
      for (Index unit = 0; unit < shape.hidden; ++unit) {
        mask(row, unit) = mask_factor<T>(stream, (row * shape.directions + direction) * shape.hidden + unit);
      }
    }
  }

  MatrixView<T> take(Index rows, Index columns) {
    return view<T>(std::exchange(scratch, scratch + rows * columns), rows, columns);
  }
  Index time_of(Index step) const { return direction == 0 ? step : shape.steps - 1 - step; }
  /// This direction's part of a [rows, directions * hidden] array.
  MatrixView<T> own_half(const void* data, Index rows) const {
    return view<T>(data, rows, shape.hidden, shape.directions * shape.hidden, direction * shape.hidden);
  }
  /// The rows of a [batch * steps, n] matrix that belong to one time.
  MatrixView<T> at_time(const MatrixView<T>& all, Index time) const {
    return view<T>(all.data(), shape.batch, all.cols(), shape.steps * all.outerStride(),
                   time * all.outerStride());
  }
  T* saved(Index row, Index time) const {
    return as<T>(layer.saved) +
           ((direction * shape.batch + row) * shape.steps + time) * kSavedPerUnit * shape.hidden;
  }

  const GruLayer& layer;
  const GruShape shape;
  const Index direction;
  T* scratch;
  const Index positions = shape.batch * shape.steps;
  const MatrixView<T> x = view<T>(layer.x, positions, shape.inputs);
  const MatrixView<T> input_weights = view<T>(layer.weights[direction].input, 3 * shape.hidden, shape.inputs);
  const MatrixView<T> hidden_weights =
      view<T>(layer.weights[direction].hidden, 3 * shape.hidden, shape.hidden);
  MatrixView<T> mask = take(shape.batch, shape.hidden);
};

template <class T>
void gru_forward(const GruForward& call, Index direction) {
  GruDirection<T> pass(call.layer, direction, call.scratch);
  const Index batch = pass.shape.batch, hidden = pass.shape.hidden;
  const GruWeights& weights = call.layer.weights[direction];
  auto input_sums = pass.take(pass.positions, 3 * hidden), hidden_sums = pass.take(batch, 3 * hidden);
  auto state = pass.take(batch, hidden), masked = pass.take(batch, hidden);

  input_sums.noalias() = pass.x * pass.input_weights.transpose();
  input_sums.rowwise() += view<T>(weights.input_bias, 1, 3 * hidden).row(0);
  state.setZero();
  if (call.initial != nullptr) state = pass.own_half(call.initial, batch);

  for (Index step = 0; step < pass.shape.steps; ++step) {
    const Index time = pass.time_of(step);
    const auto from_input = pass.at_time(input_sums, time);
    masked = state.cwiseProduct(pass.mask);
    hidden_sums.noalias() = masked * pass.hidden_weights.transpose();
    hidden_sums.rowwise() += view<T>(weights.hidden_bias, 1, 3 * hidden).row(0);
    for (Index row = 0; row < batch; ++row) {
      for (Index unit = 0; unit < hidden; ++unit) {
        const auto sums = [&](const MatrixView<T>& all) {
          return GateSums<T>{all(row, unit), all(row, hidden + unit), all(row, 2 * hidden + unit)};
        };
        const Gates<T> gates = gru_gates(sums(from_input), sums(hidden_sums));
        if (call.layer.saved != nullptr) {
          std::ranges::copy(std::array{gates.r, gates.z, gates.n, gates.hidden_n, state(row, unit)},
                            pass.saved(row, time) + kSavedPerUnit * unit);
        }
        state(row, unit) = gru_next_state(gates, state(row, unit));
      }
    }
    if (call.states != nullptr) pass.at_time(pass.own_half(call.states, pass.positions), time) = state;
  }
  if (call.last != nullptr) pass.own_half(call.last, batch) = state;
}

template <class T>
void gru_backward(const GruBackward& call, Index direction) {
  GruDirection<T> pass(call.layer, direction, call.scratch);
  const Index batch = pass.shape.batch, hidden = pass.shape.hidden, inputs = pass.shape.inputs;
  auto d_input_sums = pass.take(pass.positions, 3 * hidden),
       d_hidden_sums = pass.take(pass.positions, 3 * hidden);
  auto masked_states = pass.take(pass.positions, hidden);
  auto d_state = pass.take(batch, hidden), d_masked = pass.take(batch, hidden);

  d_state.setZero();
  if (call.d_last != nullptr) d_state = pass.own_half(call.d_last, batch);
  for (Index step = pass.shape.steps - 1; step >= 0; --step) {
    const Index time = pass.time_of(step);
    if (call.d_states != nullptr) d_state += pass.at_time(pass.own_half(call.d_states, pass.positions), time);
    for (Index row = 0; row < batch; ++row) {
      const Index position = row * pass.shape.steps + time;
      for (Index unit = 0; unit < hidden; ++unit) {
        const T* saved = pass.saved(row, time) + kSavedPerUnit * unit;
        const Gates<T> gates{saved[0], saved[1], saved[2], saved[3]};
        const Gates<T> d = gru_gate_gradients(gates, saved[4], d_state(row, unit));
        d_input_sums(position, unit) = d_hidden_sums(position, unit) = d.r;
        d_input_sums(position, hidden + unit) = d_hidden_sums(position, hidden + unit) = d.z;
        d_input_sums(position, 2 * hidden + unit) = d.n;
        d_hidden_sums(position, 2 * hidden + unit) = d.hidden_n;
        masked_states(position, unit) = saved[4] * pass.mask(row, unit);
        d_state(row, unit) *= gates.z;
      }
    }
    d_masked.noalias() = pass.at_time(d_hidden_sums, time) * pass.hidden_weights;
    d_state += d_masked.cwiseProduct(pass.mask);
  }

  const GruWeights& d_weights = call.d_weights[direction];
  view<T>(d_weights.input, 3 * hidden, inputs).noalias() = d_input_sums.transpose() * pass.x;
  view<T>(d_weights.hidden, 3 * hidden, hidden).noalias() = d_hidden_sums.transpose() * masked_states;
  view<T>(d_weights.input_bias, 1, 3 * hidden) = d_input_sums.colwise().sum();
  view<T>(d_weights.hidden_bias, 1, 3 * hidden) = d_hidden_sums.colwise().sum();
  if (call.d_initial != nullptr) pass.own_half(call.d_initial, batch) = d_state;
  if (call.d_x != nullptr) {
    auto d_x = view<T>(call.d_x, pass.positions, inputs);
    if (direction == 0) d_x.setZero();
    d_x.noalias() += d_input_sums * pass.input_weights;
  }
}

template <class T>
void run(const GruForward& call) {
  for (Index direction = 0; direction < call.layer.shape.directions; ++direction)
    gru_forward<T>(call, direction);
}

template <class T>
void run(const GruBackward& call) {
  for (Index direction = 0; direction < call.layer.shape.directions; ++direction)
    gru_backward<T>(call, direction);
}

}  // namespace tidegate::kernels::eigen
