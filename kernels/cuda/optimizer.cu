// The end of a training step: the gradient's norm, the fused clip-and-update, and the counters.

#include <tidegate/kernels/cuda/common.cuh>

namespace tidegate::kernels::cuda {
namespace {

__global__ void sum_gradients(const SumGradients call, double* squares_by_block) {
  float* gradients = floats(call.gradients) + call.first;
  double squares = 0;
  for_own_elements(call.count, [&](int i) {
    float sum = gradients[i];
    for (Index slice = 1; slice < call.slices; ++slice) sum += gradients[slice * call.slice_stride + i];
    if (call.slices > 1) gradients[i] = sum;
    squares += sum * sum;
  });
  squares = sum_over_block(squares);
  if (threadIdx.x == 0) squares_by_block[blockIdx.x] = squares;
}

__global__ void sum_squares(const double* squares_by_block, int blocks, double* total) {
  double squares = 0;
  for_own_elements(blocks, [&](int block) { squares += squares_by_block[block]; });
  squares = sum_over_block(squares);
  if (threadIdx.x == 0) *total = squares;
}

struct UpdatePlan {
  bool taken;
  UpdateFactors<float> factors;
};

__global__ void update(const Update call) {
  // The factors take double-precision powers and roots, which one thread works out for its block.
  UpdatePlan* shared = shared_memory<UpdatePlan>();
  if (threadIdx.x == 0) {
    const StepSummary summary = summarize_step<float>(call.totals);
    *shared = {takes_step(summary), update_factors<float>(call, summary)};
  }
  __syncthreads();
  const UpdatePlan plan = *shared;
  if (!plan.taken) return;
  for_own_elements(call.count, [&](int element) {
    const Index i = call.first + element;
    update_parameter(plan.factors, floats(call.gradients)[i], floats(call.parameters)[i],
                     floats(call.first_moment)[i], floats(call.second_moment)[i]);
  });
}

__global__ void advance_counters(const EndStep call) { end_step<float>(call); }

}  // namespace

void record(Recorder& graph, const SumGradients& call) {
  const dim3 blocks = over_elements(graph, call.count).blocks;
  auto* squares_by_block = graph.temporary<double>(blocks.x);
  graph.launch(sum_gradients, {blocks, kThreads, kBlockSumBytes}, call, squares_by_block);
  graph.launch(sum_squares, {1, kThreads, kBlockSumBytes}, squares_by_block, blocks.x, call.squares);
}

void record(Recorder& graph, const Update& call) {
  graph.launch(update, {over_elements(graph, call.count).blocks, kThreads, sizeof(UpdatePlan)}, call);
}

void record(Recorder& graph, const EndStep& call) { graph.launch(advance_counters, {1, 1}, call); }

}  // namespace tidegate::kernels::cuda
