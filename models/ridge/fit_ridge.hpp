#pragma once

#include <tidegate/datasets/windows.hpp>
#include <tidegate/models/training/batches.hpp>

namespace tidegate {

/// Solves the model's ridge regression, if it has one, on the training windows. Its penalty, its inputs and
/// how much of the window it reads are chosen by the MAE on the validation windows. Returns the longest
/// lookback chosen.
int fit_ridge(const Model& model, const Tables& tables, const Windows& windows,
              const kernels::BackendPtr& backend);

/// Solves it on other `origins`, with what was chosen for `first`, a model of the same settings. Where
/// `first` only took its weights from elsewhere, the choice is made again on `windows`.
void fit_ridge_again(const Model& model, const Model& first, const Tables& tables, const Windows& windows,
                     const std::vector<int32_t>& origins, const kernels::BackendPtr& backend);

}  // namespace tidegate
