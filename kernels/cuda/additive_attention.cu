// Additive attention, with a block per sequence. Each pass has three parts: a number for every step, a
// softmax over those by the first warp, and a sum over the steps for every column.

#include <tidegate/kernels/cuda/softmax.cuh>

namespace tidegate::kernels::cuda {
namespace {

constexpr int kSequenceThreads = 512;
/// A warp reads 8 neighbouring columns, one sector of memory, of each of 4 steps.
constexpr int kColumnLanes = 8, kStepLanes = kWarp / kColumnLanes;

/// out[step] = the sum over the columns of term(step, column).
template <class Term>
__device__ void sum_each_step(int steps, int columns, float* out, Term term) {
  const int thread = threadIdx.x;
  for (int first = thread / kWarp * kStepLanes; first < steps; first += kSequenceThreads / kColumnLanes) {
    const int step = first + thread % kWarp / kColumnLanes;
    float sum = 0;
    if (step < steps) {
#pragma unroll 4
      for (int column = thread % kColumnLanes; column < columns; column += kColumnLanes)
        sum += term(step, column);
    }
    sum = sum_over_lanes(sum, 1, kColumnLanes);
    if (step < steps && thread % kColumnLanes == 0) out[step] = sum;
  }
}

/// out[column] = the sum over the steps of term(step, column).
template <class Term>
__device__ void sum_each_column(int steps, int columns, float* out, Term term) {
  const int thread = threadIdx.x;
  for (int first = thread / kWarp * kColumnLanes; first < columns; first += kSequenceThreads / kStepLanes) {
    const int column = first + thread % kColumnLanes;
    float sum = 0;
    if (column < columns) {
#pragma unroll 8
      for (int step = thread % kWarp / kColumnLanes; step < steps; step += kStepLanes)
        sum += term(step, column);
    }
    sum = sum_over_lanes(sum, kColumnLanes);
    if (column < columns && thread % kWarp < kColumnLanes) out[column] = sum;
  }
}

/// The block's own part of the layer.
struct Sequence {
  __device__ explicit Sequence(const AdditiveLayer& layer)
      : steps(layer.shape.steps),
        width(layer.shape.width),
        units(layer.shape.units),
        states(part(layer.states, steps * width)),
        keys(part(layer.keys, steps * units)),
        query(part(layer.query, units)),
        weights(part(layer.weights, steps)) {}

  __device__ static float* part(const void* array, int per_sequence) {
    return const_cast<float*>(floats(array)) + blockIdx.x * per_sequence;
  }
  __device__ float feature(int step, int unit) const {
    return additive_feature(keys[step * units + unit], query[unit]);
  }

  int steps, width, units;
  const float *states, *keys, *query;
  float* weights;
};

__global__ void __launch_bounds__(kSequenceThreads) additive_forward(const AdditiveForward call) {
  const Sequence own(call.layer);
  const float* score_weight = floats(call.layer.score_weight);
  sum_each_step(own.steps, own.units, own.weights,
                [&](int step, int unit) { return score_weight[unit] * own.feature(step, unit); });
  __syncthreads();
  if (threadIdx.x < kWarp) softmax_row(own.weights, own.steps, own.weights);
  __syncthreads();
  sum_each_column(own.steps, own.width, Sequence::part(call.context, own.width), [&](int step, int column) {
    return own.weights[step] * own.states[step * own.width + column];
  });
}

/// Leaves the scores' gradients, the query's, and each sequence's share of the score weight's.
__global__ void __launch_bounds__(kSequenceThreads)
    additive_backward(const AdditiveBackward call, float* all_d_scores, float* score_weight_shares) {
  const Sequence own(call.layer);
  const float *score_weight = floats(call.layer.score_weight),
              *d_context = Sequence::part(call.d_context, own.width);
  float* d_scores = Sequence::part(all_d_scores, own.steps);

  sum_each_step(own.steps, own.width, d_scores, [&](int step, int column) {
    return d_context[column] * own.states[step * own.width + column];
  });
  __syncthreads();
  if (threadIdx.x < kWarp) softmax_row_backward(own.weights, d_scores, own.steps, d_scores);
  __syncthreads();

  sum_each_column(own.steps, own.units, Sequence::part(call.d_query, own.units), [&](int step, int unit) {
    return additive_gradient(own.feature(step, unit), score_weight[unit], d_scores[step]);
  });
  sum_each_column(own.steps, own.units, Sequence::part(score_weight_shares, own.units),
                  [&](int step, int unit) { return d_scores[step] * own.feature(step, unit); });
}

/// The two large gradients need no sums, so they are spread over the whole card.
__global__ void additive_backward_by_step(const AdditiveBackward call, const float* d_scores) {
  const AdditiveLayer& layer = call.layer;
  const int steps = layer.shape.steps, width = layer.shape.width, units = layer.shape.units;
  for_own_elements(layer.shape.batch * steps * units, [&](int i) {
    const int position = i / units, unit = i % units;
    const float feature =
        additive_feature(floats(layer.keys)[i], floats(layer.query)[position / steps * units + unit]);
    floats(call.d_keys)[i] = additive_gradient(feature, floats(layer.score_weight)[unit], d_scores[position]);
  });
  for_own_elements(layer.shape.batch * steps * width, [&](int i) {
    const int position = i / width;
    floats(call.d_states)[i] =
        floats(layer.weights)[position] * floats(call.d_context)[position / steps * width + i % width];
  });
}

Index largest_array(const AdditiveShape& shape) {
  return shape.batch * shape.steps * std::max(shape.width, shape.units);
}

LaunchShape over_sequences(const AdditiveShape& shape) {
  index_range(largest_array(shape));
  return {dim3(shape.batch), kSequenceThreads};
}

}  // namespace

void record(Recorder& graph, const AdditiveForward& call) {
  graph.launch(additive_forward, over_sequences(call.layer.shape), call);
}

Workspace workspace(const CudaOptions&, const AdditiveBackward& call) {
  const AdditiveShape& shape = call.layer.shape;
  return {.scratch = shape.batch * (shape.steps + shape.units)};
}

void record(Recorder& graph, const AdditiveBackward& call) {
  const AdditiveShape& shape = call.layer.shape;
  float *d_scores = floats(call.scratch), *shares = d_scores + shape.batch * shape.steps;
  graph.launch(additive_backward, over_sequences(shape), call, d_scores, shares);
  const LaunchShape by_step = over_elements(graph, largest_array(shape));
  graph.side_by_side(
      {[&] { graph.launch(additive_backward_by_step, by_step, call, d_scores); },
       [&] { record(graph, Reduce{1, shape.batch, shape.units, shares, call.d_score_weight}); }});
}

}  // namespace tidegate::kernels::cuda
