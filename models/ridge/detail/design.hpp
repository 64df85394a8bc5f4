#pragma once

#include <tidegate/models/ridge/detail/products.hpp>
#include <tidegate/models/training/batches.hpp>

namespace tidegate::regression {

/// The features [first, end).
struct Features {
  Index first, end;

  Index count() const { return end - first; }
};

/// The rows of one target's regression, a block of windows at a time. The features are in this order: Ridge's
/// shared ones, the target's last value, a constant, and its earlier steps less the last, newest first. So
/// every smaller model is a run of them.
class Design {
 public:
  struct Block {
    /// The features, then the change at each step of the horizon, which is zero where it was not observed.
    Eigen::Map<const FloatRows> rows;
    /// 1 or 0 for each step.
    Eigen::Map<const FloatRows> observed;

    auto changes() const { return rows.rightCols(observed.cols()); }
  };

  Design(const Model& model, const Ridge& ridge, const Tables& tables, const kernels::BackendPtr& backend);

  void set_target(Index target);

  Index horizon() const { return steps_.count; }
  Index shared() const { return shared_features_.size(1); }
  Features features(const Ridge::Recipe& recipe) const {
    return {recipe.passed_over, shared() + 1 + recipe.lookback};
  }
  /// For each feature, its column in the target's weight; -1 for a shared one that it does not read.
  const std::vector<Index>& places() const { return places_; }

  /// Those with any label of the target.
  std::vector<int32_t> labelled(std::vector<int32_t> origins) const;
  /// At any step of the horizon.
  Index fewest_labels(const std::vector<int32_t>& origins) const;
  void for_each_block(std::span<const int32_t> origins, Features features,
                      const std::function<void(const Block&)>& visit);

 private:
  void compute_shared(std::span<const int32_t> origins);
  void write_row(int32_t origin, const float* of_all_targets, Features features, float* row) const;

  const Model& model_;
  const Ridge& ridge_;
  const Tables& tables_;
  kernels::BackendPtr backend_;
  Steps steps_;
  IndexFeed origins_, tails_;
  Tensor shared_features_;
  Program program_;
  std::vector<Index> places_;
  /// The target's columns of the tables, on the model's scale.
  std::vector<float> inputs_, labels_, observed_;
  std::vector<float> block_shared_, block_rows_, block_observed_;
};

}  // namespace tidegate::regression
