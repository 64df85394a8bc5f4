// Multi-head attention in tiles. A block owns 32 queries (or keys) of one head and 32 columns of their
// result, and walks along the keys (or queries). Weights exist only a tile at a time: the forward pass saves
// the logarithm of each softmax's denominator, from which the other kernels form them again.

#include <tidegate/kernels/cuda/attention_tiles.cuh>

namespace tidegate::kernels::cuda {
namespace tiles {
namespace {

/// Queries, over all sequences and heads.
TIDEGATE_ANYWHERE Index query_rows(const AttentionShape& shape) {
  return shape.batch * shape.heads * shape.queries;
}
TIDEGATE_ANYWHERE int chunks_of(const AttentionShape& shape) { return divide_up<int>(shape.depth, kSide); }

Heads dense_heads(const void* data, const AttentionShape& shape) {
  return {const_cast<void*>(data), 0, shape.heads * shape.depth};
}

struct Head {
  __device__ HeadMatrix by_query(const Heads& array) const { return rows(array, shape.queries); }
  __device__ HeadMatrix by_key(const Heads& array) const { return rows(array, shape.keys); }
  __device__ HeadMatrix rows(const Heads& array, int length) const {
    return {array, length, static_cast<int>(shape.depth), sequence, number};
  }

  /// The query's place among query_rows. A tile's padding takes the last query's.
  __device__ int row(int query) const {
    return attention_row(shape, sequence, number, lesser<int>(query, shape.queries - 1));
  }
  __device__ bool sees(int query, int key) const {
    return query < static_cast<int>(shape.queries) && key < static_cast<int>(visible_keys(shape, query));
  }
  __device__ float mask(const MaskStream& stream, int query, int key) const {
    return stream.threshold == 0 ? 1 : mask_factor<float>(stream, row(query) * shape.keys + key);
  }

  const AttentionShape& shape;
  int sequence, number;
};

/// A block for each sequence, head and tile of `length` rows, times each chunk.
LaunchShape over_tiles(const AttentionShape& shape, Index length, int chunks, int shared_tiles) {
  index_range(3 * shape.batch * shape.heads * std::max(shape.queries, shape.keys) * shape.depth);
  return {dim3(shape.batch * shape.heads * divide_up(length, kSide), chunks), kBlock,
          shared_tiles * kTileBytes};
}

/// A block's place in that grid.
struct Share {
  __device__ Share(const AttentionShape& shape, int length) : head{shape}, chunk(blockIdx.y) {
    const int block = blockIdx.x, count = divide_up(length, kSide), heads = shape.heads;
    head.sequence = block / count / heads;
    head.number = block / count % heads;
    first = block % count * kSide;
  }

  Head head;
  int first, chunk;
};

/// Without `out`, it only saves the denominators.
__global__ void __launch_bounds__(kBlock)
    attend(const __grid_constant__ AttentionLayer layer, const Heads out, float scale) {
  const Share own(layer.shape, layer.shape.queries);
  const Head& head = own.head;
  const HeadMatrix q = head.by_query(layer.q), k = head.by_key(layer.k), v = head.by_key(layer.v);
  float *q_tile = shared_tile(0), *k_tile = shared_tile(1), *v_tile = shared_tile(2),
        *weight_tile = shared_tile(3);
  const MaskStream stream = open_mask(layer.mask);
  const int chunks = chunks_of(layer.shape), keys = visible_keys(layer.shape, own.first + kSide - 1);

  // The softmax is taken on the way: sums are relative to the largest score so far, and shrink when it grows.
  Strips context{};
  float largest[kPatch], sum[kPatch] = {};
  for_patch([&](int i) { largest[i] = -FLT_MAX; });
  for (int first_key = 0; first_key < keys; first_key += kSide) {
    Patch scores{};
    const auto load = [&](int chunk) {
      if (chunks > 1 || first_key == 0) q.load(own.first, chunk).store(q_tile);
      load_tiles(k, k_tile, v, v_tile, first_key, chunk);
    };
    for_chunks(chunks, own.chunk, load, [&] { scores.add_products(q_tile, k_tile); });

    for_patch([&](int i) {
      const int query = own.first + patch_row(i);
      float highest = largest[i];
      for_patch([&](int j) {
        scores.at[i][j] = head.sees(query, first_key + patch_column(j)) ? scale * scores.at[i][j] : -INFINITY;
        highest = fmaxf(highest, scores.at[i][j]);
      });
      highest = max_over_lanes(highest, kLanes);
      const float shrink = exp(largest[i] - highest);
      largest[i] = highest;
      sum[i] *= shrink;
      context.scale(i, shrink);
      for_patch([&](int j) {
        const float weight = exp(scores.at[i][j] - highest);
        sum[i] += weight;
        scores.at[i][j] = weight * head.mask(stream, query, first_key + patch_column(j));
      });
    });
    if (out.data == nullptr) continue;
    scores.store(weight_tile);
    __syncthreads();
    context.add_products(weight_tile, v_tile);
  }

  const bool saves = layer.saved != nullptr && own.chunk == 0 && lane_in_row() == 0;
  for_patch([&](int i) {
    const int query = own.first + patch_row(i);
    const float total = sum_over_lanes(sum[i], 1, kLanes);
    context.scale(i, 1 / total);
    if (saves && query < layer.shape.queries) floats(layer.saved)[head.row(query)] = largest[i] + log(total);
  });
  if (out.data != nullptr) head.by_query(out).store(context, own.first, own.chunk);
}

/// A query's sum of weight * d_weight, which the softmax's gradient needs, equals out · d_out.
__global__ void expected_gradients(const AttentionBackward call, float* expected) {
  const AttentionShape& shape = call.layer.shape;
  const int heads = shape.heads, queries = shape.queries, depth = shape.depth, rows = query_rows(shape);
  for_own_elements(divide_up(rows * kLanes, kWarp) * kWarp, [&](int lane) {
    const int row = lesser(lane / kLanes, rows - 1);  // among [batch, queries, heads]
    float sum = 0;
    for (int i = row * depth + lane_in_row(); i < (row + 1) * depth; i += kLanes) {
      sum += floats(call.out)[i] * floats(call.d_out)[i];
    }
    sum = sum_over_lanes(sum, 1, kLanes);
    if (lane != row * kLanes) return;
    expected[attention_row(shape, row / heads / queries, row % heads, row / heads % queries)] = sum;
  });
}

/// The gradients of the block's own keys and values, or else of its own queries. Each kind forms the weights
/// for itself, so that no block adds to another's result.
template <bool kOwnsKeys>
__global__ void __launch_bounds__(kBlock)
    attend_backward(const __grid_constant__ AttentionBackward call, const Heads d_out, const float* expected,
                    float scale) {
  const AttentionLayer& layer = call.layer;
  const Share own(layer.shape, kOwnsKeys ? layer.shape.keys : layer.shape.queries);
  const Head& head = own.head;
  const HeadMatrix q = head.by_query(layer.q), k = head.by_key(layer.k), v = head.by_key(layer.v);
  const HeadMatrix d_context = head.by_query(d_out);
  float *q_tile = shared_tile(0), *k_tile = shared_tile(1), *v_tile = shared_tile(2);
  float *d_context_tile = shared_tile(3), *d_score_tile = shared_tile(4), *weight_tile = shared_tile(5);
  const MaskStream stream = open_mask(layer.mask);
  const int chunks = chunks_of(layer.shape), start = kOwnsKeys && layer.shape.causal ? own.first : 0;
  const int end = kOwnsKeys ? layer.shape.queries : visible_keys(layer.shape, own.first + kSide - 1);

  Strips d_own{}, d_values{};
  for (int first_other = start; first_other < end; first_other += kSide) {
    const int first_query = kOwnsKeys ? first_other : own.first,
              first_key = kOwnsKeys ? own.first : first_other;
    const bool reloads_own = chunks > 1 || first_other == start;
    const auto load = [&](int chunk) {
      if (kOwnsKeys || reloads_own) load_tiles(q, q_tile, d_context, d_context_tile, first_query, chunk);
      if (!kOwnsKeys || reloads_own) load_tiles(k, k_tile, v, v_tile, first_key, chunk);
    };
    // The rows of both patches are the block's own.
    Patch weights{}, gradients{};
    for_chunks(chunks, own.chunk, load, [&] {
      weights.add_products(kOwnsKeys ? k_tile : q_tile, kOwnsKeys ? q_tile : k_tile);
      gradients.add_products(kOwnsKeys ? v_tile : d_context_tile, kOwnsKeys ? d_context_tile : v_tile);
    });

    for_patch([&](int along_queries) {
      const int query = first_query + (kOwnsKeys ? patch_column(along_queries) : patch_row(along_queries));
      const float log_total = floats(layer.saved)[head.row(query)],
                  expected_gradient = expected[head.row(query)];
      for_patch([&](int along_keys) {
        const int key = first_key + (kOwnsKeys ? patch_row(along_keys) : patch_column(along_keys));
        const int i = kOwnsKeys ? along_keys : along_queries, j = kOwnsKeys ? along_queries : along_keys;
        const float weight = exp(head.sees(query, key) ? scale * weights.at[i][j] - log_total : -INFINITY);
        const float mask = head.mask(stream, query, key);
        weights.at[i][j] = weight * mask;
        gradients.at[i][j] = scale * softmax_gradient(weight, gradients.at[i][j] * mask, expected_gradient);
      });
    });
    gradients.store(d_score_tile);
    if (kOwnsKeys) weights.store(weight_tile);
    __syncthreads();
    d_own.add_products(d_score_tile, kOwnsKeys ? q_tile : k_tile);
    if (kOwnsKeys) d_values.add_products(weight_tile, d_context_tile);
  }

  (kOwnsKeys ? head.by_key(call.d_k) : head.by_query(call.d_q)).store(d_own, own.first, own.chunk);
  if (kOwnsKeys) head.by_key(call.d_v).store(d_values, own.first, own.chunk);
}

/// A block for each sequence and tile of queries, times each tile of keys.
__global__ void __launch_bounds__(kBlock)
    mean_weights(const __grid_constant__ AttentionWeights call, const float* log_totals, float scale) {
  const AttentionShape& shape = call.shape;
  const int query_tiles = divide_up<int>(shape.queries, kSide), sequence = blockIdx.x / query_tiles;
  const int first_query = blockIdx.x % query_tiles * kSide, first_key = blockIdx.y * kSide;
  float *q_tile = shared_tile(0), *k_tile = shared_tile(1);

  Patch sums{};
  for (Head head{shape, sequence, 0}; head.number < shape.heads; ++head.number) {
    Patch scores{};
    const auto load = [&](int chunk) {
      head.by_query(call.q).load(first_query, chunk).store(q_tile);
      head.by_key(call.k).load(first_key, chunk).store(k_tile);
    };
    for_chunks(chunks_of(shape), 0, load, [&] { scores.add_products(q_tile, k_tile); });
    for_patch([&](int i) {
      const int query = first_query + patch_row(i);
      for_patch([&](int j) {
        if (!head.sees(query, first_key + patch_column(j))) return;
        sums.at[i][j] += exp(scale * scores.at[i][j] - log_totals[head.row(query)]);
      });
    });
  }
  for_patch([&](int i) {
    for_patch([&](int j) {
      const int query = first_query + patch_row(i), key = first_key + patch_column(j);
      if (query >= shape.queries || key >= shape.keys) return;
      floats(call.out)[(sequence * shape.queries + query) * shape.keys + key] = sums.at[i][j] / shape.heads;
    });
  });
}

}  // namespace
}  // namespace tiles

Workspace workspace(const CudaOptions&, const AttentionForward& call) {
  return {.saved = tiles::query_rows(call.layer.shape)};
}

Workspace workspace(const CudaOptions&, const AttentionBackward& call) {
  return {.scratch = tiles::query_rows(call.layer.shape)};
}

Workspace workspace(const CudaOptions&, const AttentionWeights& call) {
  return {.scratch = tiles::query_rows(call.shape)};
}

void record(Recorder& graph, const AttentionForward& call) {
  using namespace tiles;
  const AttentionShape& shape = call.layer.shape;
  graph.launch(attend, over_tiles(shape, shape.queries, chunks_of(shape), 4), call.layer,
               dense_heads(call.out, shape), attention_scale(shape));
}

void record(Recorder& graph, const AttentionBackward& call) {
  using namespace tiles;
  const AttentionShape& shape = call.layer.shape;
  float* expected = floats(call.scratch);
  graph.launch(expected_gradients, over_elements(graph, query_rows(shape) * kLanes), call, expected);
  const auto launch = [&](auto kernel, Index length, int shared_tiles) {
    graph.launch(kernel, over_tiles(shape, length, chunks_of(shape), shared_tiles), call,
                 dense_heads(call.d_out, shape), expected, attention_scale(shape));
  };
  graph.side_by_side({[&] { launch(attend_backward<true>, shape.keys, 6); },
                      [&] { launch(attend_backward<false>, shape.queries, 5); }});
}

void record(Recorder& graph, const AttentionWeights& call) {
  using namespace tiles;
  const AttentionShape& shape = call.shape;
  const AttentionLayer denominators{
      .shape = shape, .q = call.q, .k = call.k, .v = call.k, .saved = call.scratch};
  graph.launch(attend, over_tiles(shape, shape.queries, 1, 3), denominators, Heads{}, attention_scale(shape));
  const dim3 blocks(shape.batch * divide_up(shape.queries, kSide), divide_up(shape.keys, kSide));
  graph.launch(mean_weights, {blocks, kBlock, 2 * kTileBytes}, call, floats(call.scratch),
               attention_scale(shape));
}

}  // namespace tidegate::kernels::cuda
