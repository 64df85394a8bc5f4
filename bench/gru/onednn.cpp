#include <tidegate/bench/gru/onednn.hpp>

#include <omp.h>

#include <algorithm>
#include <cstring>
#include <oneapi/dnnl/dnnl.hpp>

#include <tidegate/bench/gru/layer_data.hpp>

namespace tidegate::bench {
namespace {

using dnnl::memory;
using Layout = memory::format_tag;
using Arguments = std::unordered_map<int, memory>;

constexpr Index kDirections = GruLayerData::kDirections;
constexpr auto kBothWays = dnnl::rnn_direction::bidirectional_concat;

memory::desc floats(const memory::dims& sizes, Layout layout) {
  return {sizes, memory::data_type::f32, layout};
}

/// PyTorch's gates are r, z, n and oneDNN's are z, r, n, so one swap converts either way.
template <class Real>
std::vector<Real> swap_gates(std::span<const Real> gates) {
  std::vector<Real> swapped(gates.begin(), gates.end());
  const auto second = swapped.begin() + swapped.size() / 3;
  std::swap_ranges(swapped.begin(), second, second);
  return swapped;
}

std::vector<float> joined_weights(const GruLayerData& data, Tensor GruDirection::* member) {
  std::vector<float> joined;
  for (const GruDirection& direction : data.directions) {
    std::ranges::copy(swap_gates((direction.*member).values()), std::back_inserter(joined));
  }
  return joined;
}

/// oneDNN has four biases: the sums for z and r, then n's input and hidden ones.
std::vector<float> joined_biases(const GruLayerData& data) {
  std::vector<float> joined;
  for (const GruDirection& direction : data.directions) {
    const auto input = swap_gates(direction.input_bias.values()),
               hidden = swap_gates(direction.hidden_bias.values());
    for (Index i = 0; i < 3 * data.hidden; ++i)
      joined.push_back(input[i] + (i < 2 * data.hidden ? hidden[i] : 0));
    joined.insert(joined.end(), hidden.end() - data.hidden, hidden.end());
  }
  return joined;
}

/// Everything is converted to the layouts that oneDNN likes best before the timing, and back after it.
class OneDnnGru {
 public:
  OneDnnGru(const Task& task, int threads)
      : data_(task), threads_(threads), training_(task.pass == Pass::training) {
    omp_set_num_threads(threads_);
    const dnnl::lbr_gru_forward::primitive_desc plan(
        engine_, training_ ? dnnl::prop_kind::forward_training : dnnl::prop_kind::forward_inference,
        kBothWays, time_major(x_), {}, any(input_weights_), any(hidden_weights_), biases_,
        time_major(states_), {});
    forward_ = dnnl::lbr_gru_forward(plan);
    forward_arguments_ = {{DNNL_ARG_SRC_LAYER, upload(data_.x, x_, plan.src_layer_desc())},
                          {DNNL_ARG_BIAS, upload(joined_biases(data_), biases_, plan.bias_desc())},
                          {DNNL_ARG_DST_LAYER, {plan.dst_layer_desc(), engine_}}};
    add_weights(plan, forward_arguments_);
    if (training_) prepare_backward(plan);
  }

  void run() {
    omp_set_num_threads(threads_);
    forward_.execute(stream_, forward_arguments_);
    if (training_) backward_.execute(stream_, backward_arguments_);
    stream_.wait();
  }

  Results results() {
    // oneDNN adds to the weights' gradients. Clearing them is left out of the timing.
    if (training_) clear_weight_gradients();
    run();
    Results arrays{download(forward_arguments_.at(DNNL_ARG_DST_LAYER), states_)};
    if (!training_) return arrays;
    arrays.push_back(download(backward_arguments_.at(DNNL_ARG_DIFF_SRC_LAYER), x_));
    const auto d_input = download(backward_arguments_.at(DNNL_ARG_DIFF_WEIGHTS_LAYER), input_weights_);
    const auto d_hidden = download(backward_arguments_.at(DNNL_ARG_DIFF_WEIGHTS_ITER), hidden_weights_);
    const auto d_biases = download(backward_arguments_.at(DNNL_ARG_DIFF_BIAS), biases_);
    for (Index direction = 0; direction < kDirections; ++direction) {
      const auto share_of = [&](std::span<const double> both) {
        return both.subspan(direction * both.size() / kDirections, both.size() / kDirections);
      };
      const auto d_input_bias = swap_gates(share_of(d_biases).first(3 * data_.hidden));
      auto d_hidden_bias = d_input_bias;
      std::ranges::copy(share_of(d_biases).last(data_.hidden), d_hidden_bias.end() - data_.hidden);
      arrays.insert(arrays.end(), {swap_gates(share_of(d_input)), swap_gates(share_of(d_hidden)),
                                   d_input_bias, d_hidden_bias});
    }
    return arrays;
  }

 private:
  static memory::desc any(const memory::desc& plain) { return floats(plain.get_dims(), Layout::any); }
  static memory::desc time_major(const memory::desc& plain) { return floats(plain.get_dims(), Layout::tnc); }

  template <class Plan>
  void add_weights(const Plan& plan, Arguments& arguments) {
    arguments[DNNL_ARG_WEIGHTS_LAYER] =
        upload(joined_weights(data_, &GruDirection::input_weight), input_weights_, plan.weights_layer_desc());
    arguments[DNNL_ARG_WEIGHTS_ITER] = upload(joined_weights(data_, &GruDirection::hidden_weight),
                                              hidden_weights_, plan.weights_iter_desc());
  }

  void prepare_backward(const dnnl::lbr_gru_forward::primitive_desc& forward_plan) {
    const dnnl::lbr_gru_backward::primitive_desc plan(
        engine_, dnnl::prop_kind::backward, kBothWays, time_major(x_), {}, any(input_weights_),
        any(hidden_weights_), biases_, time_major(states_), {}, time_major(x_), {}, any(input_weights_),
        any(hidden_weights_), biases_, time_major(states_), {}, forward_plan);
    backward_ = dnnl::lbr_gru_backward(plan);
    forward_arguments_[DNNL_ARG_WORKSPACE] = {forward_plan.workspace_desc(), engine_};
    backward_arguments_ = forward_arguments_;
    add_weights(plan, backward_arguments_);
    backward_arguments_.insert(
        {{DNNL_ARG_DIFF_DST_LAYER, upload(data_.d_states, states_, plan.diff_dst_layer_desc())},
         {DNNL_ARG_DIFF_SRC_LAYER, {plan.diff_src_layer_desc(), engine_}},
         {DNNL_ARG_DIFF_WEIGHTS_LAYER, {plan.diff_weights_layer_desc(), engine_}},
         {DNNL_ARG_DIFF_WEIGHTS_ITER, {plan.diff_weights_iter_desc(), engine_}},
         {DNNL_ARG_DIFF_BIAS, {plan.diff_bias_desc(), engine_}}});
    clear_weight_gradients();
  }

  void clear_weight_gradients() {
    for (const int argument : {DNNL_ARG_DIFF_WEIGHTS_LAYER, DNNL_ARG_DIFF_WEIGHTS_ITER, DNNL_ARG_DIFF_BIAS}) {
      const memory& gradient = backward_arguments_.at(argument);
      std::memset(gradient.get_data_handle(), 0, gradient.get_desc().get_size());
    }
  }

  void reorder(memory from, memory to) {
    dnnl::reorder(from, to).execute(stream_, from, to);
    stream_.wait();
  }

  memory upload(std::vector<float> values, const memory::desc& plain, const memory::desc& preferred) {
    memory uploaded(preferred, engine_);
    reorder({plain, engine_, values.data()}, uploaded);
    return uploaded;
  }

  std::vector<double> download(const memory& from, const memory::desc& plain) {
    std::vector<float> values(plain.get_size() / sizeof(float));
    reorder(from, {plain, engine_, values.data()});
    return {values.begin(), values.end()};
  }

  GruLayerData data_;
  int threads_;
  bool training_;
  // The layouts of GruLayerData, in oneDNN's terms.
  memory::desc x_ = floats({data_.steps, data_.batch, data_.inputs}, Layout::ntc);
  memory::desc states_ = floats({data_.steps, data_.batch, kDirections * data_.hidden}, Layout::ntc);
  memory::desc input_weights_ = floats({1, kDirections, data_.inputs, 3, data_.hidden}, Layout::ldgoi);
  memory::desc hidden_weights_ = floats({1, kDirections, data_.hidden, 3, data_.hidden}, Layout::ldgoi);
  memory::desc biases_ = floats({1, kDirections, 4, data_.hidden}, Layout::ldgo);
  dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream_{engine_};
  dnnl::primitive forward_, backward_;
  Arguments forward_arguments_, backward_arguments_;
};

}  // namespace

Attempt prepare_onednn_gru(const Task& task, int threads) {
  const auto layer = std::make_shared<OneDnnGru>(task, threads);
  return {[=] { layer->run(); }, [=] { return layer->results(); }, threads};
}

}  // namespace tidegate::bench
