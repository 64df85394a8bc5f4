#pragma once

#include <cstdint>

#include <tidegate/core/weights.hpp>

namespace tidegate {

/// Row numbers for gather_windows: written once for many runs, each of which takes the next batch of them.
class IndexFeed {
 public:
  IndexFeed(Index batch, Index most_batches);
  const Tensor& tensor() const { return tensor_; }

 private:
  Tensor tensor_;
};

/// A tensor that the backward pass starts from, and its gradient.
struct GradientSeed {
  Tensor tensor, gradient;
};

struct ProgramOptions {
  /// The tensors that can be read after a run.
  std::vector<Tensor> outputs;
  /// With any, a run includes the backward pass.
  std::vector<GradientSeed> seeds;
  /// Whether dropout acts.
  bool training = false;
  uint32_t dropout_seed = 0;
  /// Whether threads may share out the batch, where the operations allow it.
  bool sliced = true;
};

/// Recorded operations, lowered to kernel calls over memory that is planned once, so that a run allocates
/// nothing. A program serves one thread at a time; several programs may share tensors and weights.
class Program {
 public:
  /// Runs on the back end of `weights`. Other constants and parameters count as they are now, and whatever
  /// was computed from them is computed again.
  Program(WeightsPtr weights, const ProgramOptions& options);
  Program(Program&&) noexcept;
  Program& operator=(Program&&) noexcept;
  ~Program();

  /// Sets a placeholder. One that the outputs do not depend on is ignored.
  void write(const Tensor& placeholder, std::span<const float> values);
  /// Sets a whole number of batches, and starts all feeds again from their first.
  void write(const IndexFeed& feed, std::span<const int32_t> rows);

  /// On a GPU a run may return before it ends. Reading waits for it, and so does `wait`.
  void run();
  void wait() const { read_state(); }

  void read(const Tensor& output, std::span<float> to) const;
  std::vector<double> values(const Tensor& output) const;
  /// The last run's gradient of a parameter, or of a placeholder that needs one.
  std::vector<double> gradient(const Tensor& leaf) const;

 protected:
  /// Where a run leaves its results: a real, or a copy of the flat weights' gradient, per slice.
  struct SliceResults {
    Index slices;
    void* gradients;
    kernels::StepState* state;
  };
  SliceResults slice_results() const;
  const void* address_of(const Tensor& output) const;
  void* allocate_bytes(size_t bytes);
  /// Replaces what follows the backward pass by calls that change the weights.
  void end_with_update(const kernels::Schedule& update);

  kernels::StepState read_state() const;
  void write_state(const kernels::StepState& state);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tidegate
