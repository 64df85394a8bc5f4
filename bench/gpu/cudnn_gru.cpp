#include <tidegate/bench/gpu/cudnn_gru.hpp>

#include <cuda_runtime.h>
#include <cudnn.h>

#include <cmath>
#include <stdexcept>

#include <tidegate/bench/support/stopwatch.hpp>

namespace tidegate::bench {
namespace {

static_assert(kCudnnAlgorithms.size() == CUDNN_RNN_ALGO_COUNT);
constexpr int kDirections = 2, kGates = 3, kArraysPerDirection = 4;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

void check(cudnnStatus_t status) {
  if (status != CUDNN_STATUS_SUCCESS) throw std::runtime_error(cudnnGetErrorString(status));
}

template <class Status, class Object>
std::shared_ptr<Object> make(Status (*create)(Object**), Status (*destroy)(Object*)) {
  Object* object = nullptr;
  check(create(&object));
  return {object, destroy};
}

class Buffer {
 public:
  explicit Buffer(size_t size = 0) : bytes(size) {
    if (bytes == 0) return;
    check(cudaMalloc(&data, bytes));
    owner_.reset(data, cudaFree);
  }

  size_t bytes;
  void* data = nullptr;

 private:
  std::shared_ptr<void> owner_;
};

/// [first, second, width] as [second, first, width].
template <class To>
std::vector<To> swap_axes(std::span<const float> values, size_t first, size_t second) {
  const size_t width = values.size() / first / second;
  std::vector<To> swapped(values.size());
  for (size_t row = 0; row < first * second; ++row) {
    std::ranges::copy(values.subspan(row * width, width),
                      &swapped[(row % second * first + row / second) * width]);
  }
  return swapped;
}

/// Data is time-major, which all the algorithms take. It is converted before the timing, and back after it.
class CudnnGru {
 public:
  explicit CudnnGru(const CudnnGruTask& task)
      : training_(task.pass == Pass::training), batch_(task.batch), steps_(task.steps) {
    check(cudnnSetStream(handle_.get(), stream_.get()));
    describe(task);
    size_t weight_bytes = 0, work_bytes = 0, reserve_bytes = 0;
    check(cudnnGetRNNWeightSpaceSize(handle_.get(), rnn_.get(), &weight_bytes));
    check(cudnnGetRNNTempSpaceSizes(handle_.get(), rnn_.get(), mode(), x_layout_.get(), &work_bytes,
                                    &reserve_bytes));
    for (Buffer* buffer : {&weights_, &d_weights_}) *buffer = Buffer(weight_bytes);
    for (Buffer* buffer : {&x_, &d_x_}) *buffer = Buffer(task.x.size_bytes());
    for (Buffer* buffer : {&states_, &d_states_}) *buffer = Buffer(task.d_states.size_bytes());
    work_ = Buffer(work_bytes);
    reserve_ = Buffer(reserve_bytes);

    upload(x_.data, swap_axes<float>(task.x, batch_, steps_));
    upload(d_states_.data, swap_axes<float>(task.d_states, batch_, steps_));
    for (size_t array = 0; array < task.parameters.size(); ++array) {
      const size_t count = gate_counts_.emplace_back(task.parameters[array].size() / kGates);
      for (int gate = 0; gate < kGates; ++gate) {
        upload(gate_in(weights_, array, gate), task.parameters[array].subspan(gate * count, count));
      }
    }
    take_graph_if_faster();
  }

  /// Ends with a small download, as tidegate's runs do.
  void run() const {
    graph_ ? check(cudaGraphLaunch(graph_.get(), stream_.get())) : launch();
    download(states_.data, 1);
  }

  Results results() const {
    // cuDNN adds to the weights' gradients. Clearing them is left out of the timing.
    check(cudaMemsetAsync(d_weights_.data, 0, d_weights_.bytes, stream_.get()));
    run();
    const auto batch_major = [&](const Buffer& buffer) {
      return swap_axes<double>(download(buffer.data, buffer.bytes / sizeof(float)), steps_, batch_);
    };
    Results arrays{batch_major(states_)};
    if (!training_) return arrays;
    arrays.push_back(batch_major(d_x_));
    for (size_t array = 0; array < gate_counts_.size(); ++array) {
      auto gradient = std::back_inserter(arrays.emplace_back());
      for (int gate = 0; gate < kGates; ++gate) {
        std::ranges::copy(download(gate_in(d_weights_, array, gate), gate_counts_[array]), gradient);
      }
    }
    return arrays;
  }

 private:
  cudnnForwardMode_t mode() const { return training_ ? CUDNN_FWD_MODE_TRAINING : CUDNN_FWD_MODE_INFERENCE; }

  void describe(const CudnnGruTask& task) const {
    const auto algorithm = static_cast<cudnnRNNAlgo_t>(task.algorithm);
    check(cudnnSetDropoutDescriptor(no_dropout_.get(), handle_.get(), 0, nullptr, 0, 0));
    // CUDNN_FMA_MATH keeps it from rounding to TF32.
    check(cudnnSetRNNDescriptor_v8(rnn_.get(), algorithm, CUDNN_GRU, CUDNN_RNN_DOUBLE_BIAS,
                                   CUDNN_BIDIRECTIONAL, CUDNN_LINEAR_INPUT, CUDNN_DATA_FLOAT,
                                   CUDNN_DATA_FLOAT, CUDNN_FMA_MATH, task.inputs, task.hidden, task.hidden, 1,
                                   no_dropout_.get(), CUDNN_RNN_PADDED_IO_DISABLED));
    if (algorithm == CUDNN_RNN_ALGO_PERSIST_DYNAMIC)
      check(cudnnBuildRNNDynamic(handle_.get(), rnn_.get(), batch_));

    const std::vector<int> lengths(batch_, steps_);
    for (const auto& [layout, width] :
         {std::pair(x_layout_, task.inputs), {states_layout_, kDirections * task.hidden}}) {
      check(cudnnSetRNNDataDescriptor(layout.get(), CUDNN_DATA_FLOAT, CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED,
                                      steps_, batch_, width, lengths.data(), nullptr));
    }
    const int sizes[] = {kDirections, batch_, task.hidden},
              strides[] = {batch_ * task.hidden, task.hidden, 1};
    check(cudnnSetTensorNdDescriptor(state_layout_.get(), CUDNN_DATA_FLOAT, 3, sizes, strides));
  }

  /// Where one gate of CudnnGruTask::parameters[array] lies. cuDNN numbers the input's gates r, z, n from 0,
  /// and the state's from 3.
  void* gate_in(const Buffer& space, size_t array, int gate) const {
    const auto matrix_layout = make(cudnnCreateTensorDescriptor, cudnnDestroyTensorDescriptor);
    const auto bias_layout = make(cudnnCreateTensorDescriptor, cudnnDestroyTensorDescriptor);
    void *matrix = nullptr, *bias = nullptr;
    check(cudnnGetRNNWeightParams(handle_.get(), rnn_.get(), array / kArraysPerDirection, space.bytes,
                                  space.data, array % 2 * kGates + gate, matrix_layout.get(), &matrix,
                                  bias_layout.get(), &bias));
    return array % kArraysPerDirection < 2 ? matrix : bias;
  }

  void launch() const {
    auto* const handle = handle_.get();
    auto* const state = state_layout_.get();
    check(cudnnRNNForward(handle, rnn_.get(), mode(), nullptr, x_layout_.get(), x_.data, states_layout_.get(),
                          states_.data, state, nullptr, nullptr, state, nullptr, nullptr, weights_.bytes,
                          weights_.data, work_.bytes, work_.data, reserve_.bytes, reserve_.data));
    if (!training_) return;
    check(cudnnRNNBackwardData_v8(handle, rnn_.get(), nullptr, states_layout_.get(), states_.data,
                                  d_states_.data, x_layout_.get(), d_x_.data, state, nullptr, nullptr,
                                  nullptr, state, nullptr, nullptr, nullptr, weights_.bytes, weights_.data,
                                  work_.bytes, work_.data, reserve_.bytes, reserve_.data));
    check(cudnnRNNBackwardWeights_v8(handle, rnn_.get(), CUDNN_WGRAD_MODE_ADD, nullptr, x_layout_.get(),
                                     x_.data, state, nullptr, states_layout_.get(), states_.data,
                                     d_weights_.bytes, d_weights_.data, work_.bytes, work_.data,
                                     reserve_.bytes, reserve_.data));
  }

  /// tidegate runs as a graph, so cuDNN gets one too, wherever it can be captured and gains by it.
  void take_graph_if_faster() {
    const auto best_seconds = [&] {
      double best = INFINITY;
      for (int round = 0; round < 5; ++round) best = std::min(best, seconds_of([&] { run(); }));
      return best;
    };
    const double direct = best_seconds();
    check(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeRelaxed));
    bool launched = true;
    try {
      launch();
    } catch (const std::runtime_error&) {
      launched = false;
    }
    cudaGraph_t captured = nullptr;
    if (cudaStreamEndCapture(stream_.get(), &captured) != cudaSuccess) return;
    const std::shared_ptr<CUgraph_st> graph(captured, cudaGraphDestroy);
    cudaGraphExec_t instance = nullptr;
    if (!launched || cudaGraphInstantiateWithFlags(&instance, captured, 0) != cudaSuccess) return;
    graph_.reset(instance, cudaGraphExecDestroy);
    if (best_seconds() > direct) graph_.reset();
  }

  void upload(void* to, std::span<const float> values) const {
    check(cudaMemcpyAsync(to, values.data(), values.size_bytes(), cudaMemcpyHostToDevice, stream_.get()));
    check(cudaStreamSynchronize(stream_.get()));
  }

  std::vector<float> download(const void* from, size_t count) const {
    std::vector<float> values(count);
    check(cudaMemcpyAsync(values.data(), from, count * sizeof(float), cudaMemcpyDeviceToHost, stream_.get()));
    check(cudaStreamSynchronize(stream_.get()));
    return values;
  }

  bool training_;
  int batch_, steps_;
  std::shared_ptr<CUstream_st> stream_ = make(cudaStreamCreate, cudaStreamDestroy);
  std::shared_ptr<cudnnContext> handle_ = make(cudnnCreate, cudnnDestroy);
  std::shared_ptr<cudnnDropoutStruct> no_dropout_ =
      make(cudnnCreateDropoutDescriptor, cudnnDestroyDropoutDescriptor);
  std::shared_ptr<cudnnRNNStruct> rnn_ = make(cudnnCreateRNNDescriptor, cudnnDestroyRNNDescriptor);
  std::shared_ptr<cudnnRNNDataStruct> x_layout_ =
                                          make(cudnnCreateRNNDataDescriptor, cudnnDestroyRNNDataDescriptor),
                                      states_layout_ =
                                          make(cudnnCreateRNNDataDescriptor, cudnnDestroyRNNDataDescriptor);
  std::shared_ptr<cudnnTensorStruct> state_layout_ =
      make(cudnnCreateTensorDescriptor, cudnnDestroyTensorDescriptor);
  Buffer weights_, d_weights_, x_, d_x_, states_, d_states_, work_, reserve_;
  /// The reals in one gate of each parameter.
  std::vector<size_t> gate_counts_;
  std::shared_ptr<CUgraphExec_st> graph_;
};

}  // namespace
}  // namespace tidegate::bench

void tidegate_prepare_cudnn_gru(const tidegate::bench::CudnnGruTask* task,
                                tidegate::bench::Attempt* attempt) {
  const auto gru = std::make_shared<tidegate::bench::CudnnGru>(*task);
  *attempt = {[gru] { gru->run(); }, [gru] { return gru->results(); }};
}
