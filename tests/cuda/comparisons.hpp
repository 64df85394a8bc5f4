#pragma once

// Checks that hold for the CUDA back end, whether it runs on a GPU or in the harness.

#include <tidegate/optim/train_step.hpp>
#include <tidegate/tests/support/cases.hpp>

namespace tidegate::testing {

/// Sizes on both sides of each point where the CUDA back end changes kernels.
std::vector<Case> cuda_boundary_cases();
/// Those, and the table that every back end is held to.
std::vector<Case> cuda_cases();

/// Every draw of the families whose names start with `prefix`, or the first `most_draws`.
void check_cases(const kernels::BackendPtr& backend, std::string_view prefix = {},
                 int most_draws = INT32_MAX);

/// A two-layer BiGRU with both kinds of dropout, that trains on windows from a table.
class Training {
 public:
  static constexpr int kSteps = 4;

  Training(const kernels::BackendPtr& backend, const UpdateRule& rule, float label_weight = 1);
  void run();
  /// The mean loss so far, and then every weight.
  std::vector<double> result();

 private:
  std::vector<Tensor> parameters_;
  WeightsPtr weights_;
  std::unique_ptr<TrainStep> step_;
};

/// Whole steps of each optimiser against float64, and against a second run bit for bit.
void check_training(const kernels::BackendPtr& backend);

/// Threads that share one back end, and threads with one each, all get the result of a lone run.
void check_threads(const std::function<kernels::BackendPtr()>& open_backend);

}  // namespace tidegate::testing
