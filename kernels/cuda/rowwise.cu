// Softmax and LayerNorm, with a warp per row, and embedding.

#include <tidegate/kernels/cuda/reduce.cuh>
#include <tidegate/kernels/cuda/softmax.cuh>

namespace tidegate::kernels::cuda {
namespace {

LaunchShape over_rows(const Recorder& graph, Index rows, Index width) {
  index_range(rows * width);
  return over_elements(graph, rows * kWarp);
}

/// Calls body(row, index of its first element), for whole warps.
template <class Body>
__device__ void for_warp_rows(Index rows, int width, Body body) {
  for_own_elements(rows * kWarp, [&](int lane) { body(lane / kWarp, lane / kWarp * width); });
}

__global__ void softmax(const Softmax call) {
  for_warp_rows(call.rows, call.width, [&](int, int first) {
    softmax_row(floats(call.x) + first, call.width, floats(call.out) + first);
  });
}

__global__ void softmax_backward(const SoftmaxBackward call) {
  for_warp_rows(call.rows, call.width, [&](int, int first) {
    softmax_row_backward(floats(call.out) + first, floats(call.d_out) + first, call.width,
                         floats(call.d_x) + first);
  });
}

/// LayerNorm saves the normalised rows, and after them each row's inverse deviation.
__device__ float& saved_inverse(const LayerNormLayer& layer, int row) {
  return floats(layer.saved)[layer.rows * layer.width + row];
}

__global__ void layer_norm(const LayerNormForward call) {
  const LayerNormLayer& layer = call.layer;
  const MaskStream stream = open_mask(layer.mask);
  const int width = layer.width;
  for_warp_rows(layer.rows, width, [&](int row, int first) {
    // Formed anew in each of three passes, of which the later two read from the L1 cache.
    const auto input = [&](int i) {
      // A bare product would be fused with the subtraction of the mean, and a flat row would not give zero.
      return fmaf(floats(call.x)[first + i], mask_factor<float>(stream, first + i),
                  call.residual != nullptr ? floats(call.residual)[first + i] : 0);
    };
    const float mean = sum_over_row(width, input) / width;
    const float squares = sum_over_row(width, [&](int i) { return (input(i) - mean) * (input(i) - mean); });
    const float inverse = inverse_deviation(squares / width);
    for_lane_columns(width, [&](int i) {
      const float normal = (input(i) - mean) * inverse;
      floats(call.out)[first + i] = normal * floats(layer.gain)[i] + floats(call.bias)[i];
      if (layer.saved != nullptr) floats(layer.saved)[first + i] = normal;
    });
    if (layer.saved != nullptr && threadIdx.x % kWarp == 0) saved_inverse(layer, row) = inverse;
  });
}

__global__ void layer_norm_backward(const LayerNormBackward call) {
  const LayerNormLayer& layer = call.layer;
  const MaskStream stream = open_mask(layer.mask);
  const int width = layer.width;
  for_warp_rows(layer.rows, width, [&](int row, int first) {
    const float* normal = floats(layer.saved) + first;
    const auto d_normal = [&](int i) { return floats(call.d_out)[first + i] * floats(layer.gain)[i]; };
    const float inverse = saved_inverse(layer, row), mean = sum_over_row(width, d_normal) / width;
    const float mean_product = sum_over_row(width, [&](int i) { return d_normal(i) * normal[i]; }) / width;
    for_lane_columns(width, [&](int i) {
      const float d_sum = layer_norm_gradient(normal[i], d_normal(i), mean, mean_product, inverse);
      if (call.d_residual != nullptr) floats(call.d_residual)[first + i] = d_sum;
      if (call.d_x != nullptr) floats(call.d_x)[first + i] = d_sum * mask_factor<float>(stream, first + i);
    });
  });
}

struct GainTerm {
  __device__ float operator()(int, int row, int column) const {
    return d_out[row * width + column] * normal[row * width + column];
  }

  const float *d_out, *normal;
  int width;
};

__global__ void embed(const EmbeddingForward call) {
  const int width = call.lookup.width;
  for_own_elements(call.lookup.count * width, [&](int i) {
    const Index row = embedding_row(floats(call.lookup.slots)[i / width], call.lookup.rows);
    floats(call.out)[i] = row >= 0 ? floats(call.table)[row * width + i % width] : 0;
  });
}

/// Each row of the table looks through all the slots for its own: scattering them would need atomics.
struct EmbeddingTerm {
  __device__ float operator()(int table_row, int slot, int column) const {
    const bool own = embedding_row(floats(call.lookup.slots)[slot], call.lookup.rows) == table_row;
    return own ? floats(call.d_out)[slot * call.lookup.width + column] : 0;
  }

  EmbeddingBackward call;
};

}  // namespace

void record(Recorder& graph, const Softmax& call) {
  graph.launch(softmax, over_rows(graph, call.rows, call.width), call);
}

void record(Recorder& graph, const SoftmaxBackward& call) {
  graph.launch(softmax_backward, over_rows(graph, call.rows, call.width), call);
}

Workspace workspace(const CudaOptions&, const LayerNormForward& call) {
  return {.saved = call.layer.rows * (call.layer.width + 1)};
}

void record(Recorder& graph, const LayerNormForward& call) {
  graph.launch(layer_norm, over_rows(graph, call.layer.rows, call.layer.width), call);
}

void record(Recorder& graph, const LayerNormBackward& call) {
  const int rows = index_range(call.layer.rows), width = index_range(call.layer.width);
  const GainTerm gain_term{floats(call.d_out), floats(call.layer.saved), width};
  graph.side_by_side({[&] { graph.launch(layer_norm_backward, over_rows(graph, rows, width), call); },
                      [&] { sum_terms(graph, {1, rows, width}, gain_term, call.d_gain); },
                      [&] { record(graph, Reduce{1, rows, width, call.d_out, call.d_bias}); }});
}

void record(Recorder& graph, const EmbeddingForward& call) {
  graph.launch(embed, over_elements(graph, call.lookup.count * call.lookup.width), call);
}

void record(Recorder& graph, const EmbeddingBackward& call) {
  const auto [count, rows, width, slots] = call.lookup;
  sum_terms(graph, {index_range(rows), index_range(count), index_range(width)}, EmbeddingTerm{call},
            call.d_table);
}

}  // namespace tidegate::kernels::cuda
