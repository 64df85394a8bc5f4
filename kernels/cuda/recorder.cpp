#include <tidegate/kernels/cuda/recorder.hpp>

#include <algorithm>
#include <exception>
#include <map>
#include <mutex>
#include <utility>

#include <tidegate/kernels/cuda/blas_library.hpp>

namespace tidegate::kernels::cuda {
namespace {

constexpr size_t kBranches = 6;
/// Room for cuBLAS to split the long sums of a weight gradient over many blocks.
constexpr size_t kBlasWorkspaceBytes = size_t{16} << 20;
constexpr size_t kDefaultSharedBytes = size_t{48} << 10;

/// Held while any recorder captures, since they share cuBLAS's handles.
std::mutex capturing;

/// One per card, and never destroyed: that waits for the whole card, which would stall every other stream and
/// ruin any capture in progress.
cublasHandle_t blas_handle(const Device& device) {
  static std::map<int, cublasHandle_t> by_card;
  const std::scoped_lock lock(capturing);
  if (!by_card.contains(device.number())) {
    cublasHandle_t handle = nullptr;
    check(blas_library().create(&handle), "starting cuBLAS");
    by_card[device.number()] = handle;
  }
  return by_card[device.number()];
}

int narrow(Index size) {
  if (std::in_range<int>(size)) return static_cast<int>(size);
  throw std::length_error("A matrix is too large for cuBLAS. Lower the batch size or the lookback.");
}

/// How column-major cuBLAS sees the transpose of a matrix.
struct BlasOperand {
  BlasOperand(const Matrix& matrix, Index rows, Index columns)
      : data(static_cast<const float*>(matrix.data)) {
    const bool row_major = matrix.column_stride == 1 && (matrix.row_stride >= columns || rows == 1);
    operation = row_major ? CUBLAS_OP_N : CUBLAS_OP_T;
    // The stride along an axis of length one is arbitrary, and cuBLAS refuses one that is too short.
    stride = narrow(row_major ? std::max(matrix.row_stride, columns) : std::max(matrix.column_stride, rows));
  }

  const float* data;
  cublasOperation_t operation;
  int stride;
};

std::exception_ptr failure_of(const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    return std::current_exception();
  }
  return nullptr;
}

}  // namespace

Recorder::Recorder(std::shared_ptr<const Device> device, const CudaOptions& options)
    : device_(std::move(device)), options_(options), branches_(kBranches), blas_(blas_handle(*device_)) {
  for (Branch& branch : branches_) branch.stream = make_stream();
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
  event_.reset(event);
}

Executable Recorder::capture(const std::function<void()>& record) {
  std::unique_lock lock(capturing);
  device_->select();
  cudaStream_t trunk = branches_[0].stream.get();
  // The relaxed mode lets this thread and others allocate meanwhile.
  check(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeRelaxed), "starting a graph");
  const std::exception_ptr failure = failure_of(record);
  cudaGraph_t captured = nullptr;
  const cudaError_t ended = cudaStreamEndCapture(trunk, &captured);
  const Owned<cudaGraph_t, cudaGraphDestroy> graph(ended == cudaSuccess ? captured : nullptr);
  std::vector<Memory> memory = std::exchange(graph_memory_, {});
  current_ = 0;
  lock.unlock();
  if (failure) std::rethrow_exception(failure);
  check(ended, "ending a graph");

  cudaGraphExec_t instance = nullptr;
  check(cudaGraphInstantiateWithFlags(&instance, graph.get(), 0), "building a graph");
  const std::shared_ptr<CUgraphExec_st> ready(
      instance,
      [device = device_, memory = std::move(memory)](cudaGraphExec_t owned) { device->retire(owned); });
  return [device = device_, ready] { device->run(ready.get()); };
}

cudaLaunchConfig_t Recorder::configure(const void* kernel, const LaunchShape& shape) const {
  if (shape.shared_bytes > kDefaultSharedBytes) {
    // Always the card's maximum: the setting is the kernel's, and other threads launch it too.
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(device_->shared_bytes())),
          "raising a kernel's shared memory");
  }
  return {.gridDim = shape.blocks,
          .blockDim = dim3(shape.threads),
          .dynamicSmemBytes = shape.shared_bytes,
          .stream = branches_[current_].stream.get()};
}

void Recorder::multiply(const Product& product) {
  const BlasLibrary& blas = blas_library();
  Branch& branch = branches_[current_];
  if (!branch.blas_workspace) branch.blas_workspace = device_->allocate(kBlasWorkspaceBytes);
  graph_memory_.push_back(branch.blas_workspace);
  // In this order: setting the stream resets the workspace.
  check(blas.set_stream(blas_, branch.stream.get()), "setting cuBLAS's stream");
  check(blas.set_workspace(blas_, branch.blas_workspace.get(), kBlasWorkspaceBytes),
        "setting cuBLAS's workspace");

  // A row-major `out` is the column-major product of the transposes, in the other order.
  const BlasOperand first(product.right, product.depth, product.columns);
  const BlasOperand second(product.left, product.rows, product.depth);
  const int columns = narrow(product.columns);
  const float one = 1, kept = product.accumulate ? 1 : 0;
  check(blas.sgemm(blas_, first.operation, second.operation, columns, narrow(product.rows),
                   narrow(product.depth), &one, first.data, first.stride, second.data, second.stride, &kept,
                   static_cast<float*>(product.out), columns),
        "multiplying matrices");
}

void Recorder::make_wait(const Branch& waiting, const Branch& awaited) const {
  check(cudaEventRecord(event_.get(), awaited.stream.get()), "recording an event");
  check(cudaStreamWaitEvent(waiting.stream.get(), event_.get(), 0), "waiting for an event");
}

void Recorder::side_by_side(Index count, const std::function<void(Index)>& task) {
  const size_t used = std::min<size_t>(count, kBranches);
  for (size_t branch = 1; branch < used; ++branch) make_wait(branches_[branch], branches_[0]);
  // The branches are joined even after a failure, since a capture cannot end cleanly with any left open.
  const std::exception_ptr failure = failure_of([&] {
    for (Index number = 0; number < count; ++number) {
      current_ = number % kBranches;
      task(number);
    }
  });
  current_ = 0;
  for (size_t branch = 1; branch < used; ++branch) make_wait(branches_[0], branches_[branch]);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tidegate::kernels::cuda
