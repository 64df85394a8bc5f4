// A GRU layer: cuBLAS products over all steps at once, before and after the recurrence.

#include <tidegate/kernels/cuda/gru.cuh>

namespace tidegate::kernels::cuda {
namespace {

bool is_persistent(const CudaOptions& options, const GruShape& shape) {
  return options.persistent_gru && shape.hidden <= kWidestPersistentGru;
}

/// One value per direction, sequence, step and unit.
Index unit_steps(const GruShape& shape) {
  return shape.directions * shape.batch * shape.steps * shape.hidden;
}

GruSizes sizes_of(const GruShape& shape) {
  index_range(3 * unit_steps(shape));
  return {index_range(shape.batch), index_range(shape.steps), index_range(shape.hidden),
          index_range(shape.directions)};
}

GruSaved saved_of(const GruLayer& layer) {
  if (layer.saved == nullptr) return {};
  float* previous = floats(layer.saved) + 4 * unit_steps(layer.shape);
  return {floats(layer.saved), previous, layer.mask.rate > 0 ? previous + unit_steps(layer.shape) : previous};
}

/// The products and sums that follow the backward recurrence. None depends on another.
class LayerGradients {
 public:
  LayerGradients(Recorder& graph, const GruBackwardPass& pass) : graph_(graph), pass_(pass) {}

  void of_input() const {
    if (pass_.call.d_x == nullptr) return;
    for (Index direction = 0; direction < shape_.directions; ++direction) {
      graph_.multiply({.rows = rows_,
                       .depth = sums_,
                       .columns = shape_.inputs,
                       .left = {d_sums(kInputSide, direction), sums_, 1},
                       .right = {pass_.call.layer.weights[direction].input, shape_.inputs, 1},
                       .out = pass_.call.d_x,
                       .accumulate = direction > 0});
    }
  }

  void of_weights(Index side, Index direction) const {
    const GruWeights& d_weights = pass_.call.d_weights[direction];
    const bool input = side == kInputSide;
    const Index columns = input ? shape_.inputs : shape_.hidden;
    const void* operand = input ? pass_.call.layer.x : pass_.saved.masked + direction * rows_ * columns;
    graph_.multiply({sums_,
                     rows_,
                     columns,
                     {d_sums(side, direction), 1, sums_},
                     {operand, columns, 1},
                     input ? d_weights.input : d_weights.hidden});
  }

  void of_biases(const BiasTerms& terms) const {
    for (Index direction = 0; direction < shape_.directions; ++direction) {
      const GruWeights& d_weights = pass_.call.d_weights[direction];
      const Index first = direction * terms.rows * sums_;
      record(graph_, Reduce{1, terms.rows, sums_, terms.by_side[kInputSide] + first, d_weights.input_bias});
      record(graph_, Reduce{1, terms.rows, sums_, terms.by_side[kHiddenSide] + first, d_weights.hidden_bias});
    }
  }

 private:
  const float* d_sums(Index side, Index direction) const {
    return pass_.d_sums[side] + direction * rows_ * sums_;
  }

  Recorder& graph_;
  const GruBackwardPass& pass_;
  const GruShape shape_ = pass_.call.layer.shape;
  const Index rows_ = shape_.batch * shape_.steps, sums_ = 3 * shape_.hidden;
};

}  // namespace

Workspace workspace(const CudaOptions& options, const GruPack& call) {
  return {.packed = is_persistent(options, call.shape) ? persistent_weight_count(call) : 0};
}

Workspace workspace(const CudaOptions&, const GruForward& call) {
  const Index count = unit_steps(call.layer.shape);
  return {.scratch = 3 * count, .saved = (call.layer.mask.rate > 0 ? 6 : 5) * count};
}

Workspace workspace(const CudaOptions&, const GruBackward& call) {
  return {.scratch = 6 * unit_steps(call.layer.shape)};
}

void record(Recorder& graph, const GruPack& call) { pack_persistent(graph, call); }

void record(Recorder& graph, const GruForward& call) {
  const GruShape& shape = call.layer.shape;
  const GruForwardPass pass{sizes_of(shape), call, saved_of(call.layer), floats(call.scratch)};
  const Index rows = shape.batch * shape.steps, sums = 3 * shape.hidden;
  graph.side_by_side(shape.directions, [&](Index direction) {
    graph.multiply({.rows = rows,
                    .depth = shape.inputs,
                    .columns = sums,
                    .left = {call.layer.x, shape.inputs, 1},
                    .right = {call.layer.weights[direction].input, 1, shape.inputs},
                    .out = pass.input_sums + direction * rows * sums});
  });
  (is_persistent(graph.options(), shape) ? forward_persistent : forward_per_step)(graph, pass);
}

void record(Recorder& graph, const GruBackward& call) {
  const GruShape& shape = call.layer.shape;
  float* d_sums = floats(call.scratch);
  const GruBackwardPass pass{
      sizes_of(shape), call, saved_of(call.layer), {d_sums, d_sums + 3 * unit_steps(shape)}};
  const BiasTerms bias_terms =
      (is_persistent(graph.options(), shape) ? backward_persistent : backward_per_step)(graph, pass);

  const LayerGradients gradients(graph, pass);
  const Index weight_matrices = 2 * shape.directions;
  graph.side_by_side(weight_matrices + 2, [&](Index task) {
    if (task < weight_matrices) return gradients.of_weights(task % 2, task / 2);
    task == weight_matrices ? gradients.of_input() : gradients.of_biases(bias_terms);
  });
}

}  // namespace tidegate::kernels::cuda
