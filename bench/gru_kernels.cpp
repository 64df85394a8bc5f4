// Times one bidirectional GRU layer in every implementation that this build has.

#include <tidegate/bench/gru/composed.hpp>
#include <tidegate/bench/gru/layer_data.hpp>
#include <tidegate/bench/gru/onednn.hpp>
#include <tidegate/bench/support/replay.hpp>

namespace tidegate::bench {
namespace {

constexpr auto kPeer = "oneDNN";

Recording record_layer(Form form, const Task& task) {
  const GruLayerData data(task);
  const Tensor x = placeholder({data.batch, data.steps, data.inputs}, true);
  const Tensor states =
      form == Form::fused ? gru(x, data.directions).states : composed_gru(x, data.directions);
  return {{{x, data.x}}, data.parameters, states, data.d_states};
}

std::vector<Contender> contenders() {
  std::vector<Contender> list = cpu_contenders(record_layer);
#ifdef TIDEGATE_HAS_ONEDNN
  list.push_back({.name = kPeer, .prepare = prepare_onednn_gru, .also_on_one_thread = true});
#endif
  return list;
}

/// The multiply-adds of the three gates' products; the backward pass has two products for each.
double flops(const Task& task) {
  const double batch = task.sizes[0], steps = task.sizes[1], inputs = task.sizes[2], hidden = task.sizes[3];
  const double forward = 2 * GruLayerData::kDirections * batch * steps * 3 * hidden * (inputs + hidden);
  return task.pass == Pass::training ? 3 * forward : forward;
}

Contest gru_contest() {
  return {.title = "One bidirectional GRU layer",
          .axes = {"batch", "steps", "inputs", "width"},
          .usual_sizes = {{64, 72, 4, 64},
                          {64, 72, 128, 64},
                          {64, 48, 224, 112},
                          {64, 24, 1, 32},
                          {1, 72, 128, 64},
                          {256, 96, 256, 256}},
          .awkward_sizes = {{3, 48, 5, 17},
                            {37, 48, 5, 17},
                            {3, 48, 200, 100},
                            {37, 48, 200, 100},
                            {3, 48, 7, 191},
                            {37, 48, 7, 191}},
          .flops = flops,
          .oracle = float64_oracle(record_layer),
          .contenders = contenders(),
          .peer = kPeer};
}

}  // namespace
}  // namespace tidegate::bench

int main(int argc, char** argv) {
  return tidegate::bench::run_contest(tidegate::bench::gru_contest(), argc, argv);
}
