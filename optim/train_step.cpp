#include <tidegate/optim/train_step.hpp>

#include <cmath>

#include <tidegate/core/detail/arena_plan.hpp>
#include <tidegate/core/operation.hpp>

namespace tidegate {
namespace {

ProgramOptions program_options(const Loss& loss, uint32_t dropout_seed) {
  expect(loss.total.count() == 1 && loss.weight.count() == 1 && loss.total.node().needs_gradient, "TrainStep",
         "a scalar loss that depends on parameters", {loss.total, loss.weight});
  return {.outputs = {loss.total, loss.weight},
          .seeds = {{loss.total, full(loss.total.shape(), 1)}},
          .training = true,
          .dropout_seed = dropout_seed,
          // The slices' weights are added up, which is right only if each is a partial sum.
          .sliced = loss.weight.value().role == BatchRole::summed};
}

}  // namespace

TrainStep::TrainStep(const WeightsPtr& weights, const Loss& loss, const TrainOptions& options)
    : Program(weights, program_options(loss, options.dropout_seed)) {
  const auto [slices, gradients, state] = slice_results();
  const Index size = weights->size(), share = aligned_count((size + slices - 1) / slices);
  auto* squares = static_cast<double*>(allocate_bytes(slices * sizeof(double)));
  void* first_moment = allocate_bytes(size * weights->backend().real_bytes());
  void* second_moment = allocate_bytes(size * weights->backend().real_bytes());
  const kernels::StepTotals totals{address_of(loss.total), address_of(loss.weight), squares, slices};

  kernels::Phase sums, updates;
  for (Index first = 0; first < size; first += share) {
    const Index count = std::min(share, size - first);
    sums.push_back({kernels::SumGradients{gradients, slices, size, first, count, squares + first / share}});
    updates.push_back({kernels::Update{options.rule, totals, state, first, count, gradients, weights->data(),
                                       first_moment, second_moment}});
  }
  end_with_update({sums, updates, {{kernels::EndStep{state, totals}}}});
  set_learning_rate(options.learning_rate);
}

void TrainStep::set_learning_rate(double rate) {
  kernels::StepState state = read_state();
  state.learning_rate = static_cast<float>(rate);
  write_state(state);
}

TrainStep::Progress TrainStep::take_progress() {
  kernels::StepState state = read_state();
  const Progress progress{state.weight_sum > 0 ? state.loss_sum / state.weight_sum : NAN, state.diverged};
  state.loss_sum = state.weight_sum = 0;
  state.diverged = 0;
  write_state(state);
  return progress;
}

}  // namespace tidegate
