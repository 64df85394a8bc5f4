// Times multi-head attention, or additive attention, in every implementation that this build has.

#include <string_view>

#include <tidegate/bench/attention/composed.hpp>
#include <tidegate/bench/support/replay.hpp>
#include <tidegate/core/support/random.hpp>

namespace tidegate::bench {
namespace {

/// A recording whose numbers are the same for every contender.
class RandomRecording {
 public:
  Tensor input(const Shape& shape) {
    recording_.inputs.push_back({placeholder(shape, true), random_.uniform_values(element_count(shape))});
    return recording_.inputs.back().placeholder;
  }
  Tensor weight(Index count) {
    return recording_.parameters.emplace_back(parameter({count}, random_.uniform_values(count)));
  }
  Recording ending_in(const Tensor& output) {
    recording_.output = output;
    recording_.output_gradient = random_.uniform_values(output.count());
    return recording_;
  }

 private:
  Random random_{1};
  Recording recording_;
};

Recording record_multi_head(Form form, const Task& task) {
  const Index batch = task.sizes[0], queries = task.sizes[1], keys = task.sizes[2], heads = task.sizes[3];
  const Index width = heads * task.sizes[4];
  RandomRecording data;
  const Tensor q = data.input({batch, queries, width}), k = data.input({batch, keys, width}),
               v = data.input({batch, keys, width});
  return data.ending_in(form == Form::fused ? attention(q, k, v, {heads}).context
                                            : composed_attention(q, k, v, heads));
}

Recording record_additive(Form form, const Task& task) {
  const Index batch = task.sizes[0], steps = task.sizes[1], width = task.sizes[2], units = task.sizes[3];
  RandomRecording data;
  const Tensor states = data.input({batch, steps, width}), keys = data.input({batch, steps, units}),
               query_term = data.input({batch, units}), v = data.weight(units);
  return data.ending_in(form == Form::fused ? additive_attention(states, keys, query_term, v).context
                                            : composed_additive_attention(states, keys, query_term, v));
}

/// The backward pass needs two products for each forward one. What it computes again is not counted.
double flops_of(const Task& task, double forward_multiply_adds) {
  return 2 * forward_multiply_adds * (task.pass == Pass::training ? 3 : 1);
}

Contest multi_head_contest() {
  const auto flops = [](const Task& task) {
    const std::vector<Index>& size = task.sizes;
    return flops_of(task, 2.0 * size[0] * size[1] * size[2] * size[3] * size[4]);
  };
  return {.title = "Multi-head attention",
          .axes = {"batch", "queries", "keys", "heads", "depth"},
          .usual_sizes = {{64, 96, 96, 4, 32}, {16, 336, 336, 4, 32}, {1, 96, 96, 4, 32}, {64, 1, 24, 1, 32}},
          .awkward_sizes = {{3, 50, 50, 3, 17}, {37, 50, 50, 3, 17}, {37, 7, 191, 2, 100}},
          .flops = flops,
          .oracle = float64_oracle(record_multi_head),
          .contenders = cpu_contenders(record_multi_head),
          .peer = "eigen"};
}

Contest additive_contest() {
  const auto flops = [](const Task& task) {
    const std::vector<Index>& size = task.sizes;
    return flops_of(task, 1.0 * size[0] * size[1] * (size[2] + size[3]));
  };
  return {.title = "Additive attention",
          .axes = {"batch", "steps", "width", "units"},
          .usual_sizes = {{64, 24, 32, 32}, {64, 96, 128, 64}, {64, 336, 128, 128}, {1, 24, 32, 32}},
          .awkward_sizes = {{3, 50, 17, 17}, {37, 50, 100, 17}, {37, 50, 191, 100}},
          .flops = flops,
          .oracle = float64_oracle(record_additive),
          .contenders = cpu_contenders(record_additive),
          .peer = "eigen"};
}

}  // namespace
}  // namespace tidegate::bench

int main(int argc, char** argv) {
  using namespace tidegate::bench;
  // The two have different axes, so the choice comes before the flags that depend on them.
  if (argc > 1 && std::string_view(argv[1]) == "additive") {
    argv[1] = argv[0];
    return run_contest(additive_contest(), argc - 1, argv + 1);
  }
  return run_contest(multi_head_contest(), argc, argv);
}
