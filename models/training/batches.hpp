#pragma once

#include <tidegate/core/ops.hpp>
#include <tidegate/datasets/dataset.hpp>
#include <tidegate/models/model.hpp>

namespace tidegate {

/// A dataset with its tables as tensors. Any number of models and threads may share one.
struct Tables {
  explicit Tables(Dataset dataset);

  std::shared_ptr<const Dataset> data;
  Tensor inputs;
  /// Per row: each target's last observed value, scaled; then 1 for each that was observed in this very row.
  Tensor labels;
};

/// A batch size for forecasts that keeps a CPU thread's states in its cache, and a GPU busy.
inline Index inference_batch(const kernels::Backend& backend) {
  return backend.on_host() ? 32 * backend.threads() : 1024;
}

/// The rows of the same series and times in another preparation of the same table, however that is padded.
std::vector<int32_t> same_rows(const Dataset& from, std::vector<int32_t> rows, const Dataset& to);

/// At most `most` of the origins, in order; always the same ones.
std::vector<int32_t> sample_origins(std::vector<int32_t> origins, size_t most);

/// Batches of a model's windows, gathered from the tables as a program runs.
class Batches {
 public:
  /// For up to `most_windows` at a time.
  Batches(const Tables& tables, const Model& model, Index batch_size, size_t most_windows);

  Index batch_size() const { return batch_size_; }
  const Window& window() const { return window_; }
  /// [batch, steps, targets]. A value that was not observed has weight
  /// zero.
  Tensor labels(Steps steps) const;
  Tensor weights(Steps steps) const;

  /// Has the program's next runs take these origins in order, and returns how many runs that is.
  /// The last batch is padded with windows of weight zero.
  Index start(Program& program, std::span<const int32_t> origins) const;

 private:
  Tables tables_;
  Index batch_size_, tail_offset_;
  IndexFeed origins_, tails_, label_origins_;
  Window window_;
};

}  // namespace tidegate
