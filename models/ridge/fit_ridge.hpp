#pragma once

#include <tidegate/datasets/windows.hpp>
#include <tidegate/models/training/batches.hpp>

namespace tidegate {

/// Solves the model's ridge regression on the training windows. Its penalty, its inputs and how much of the
/// window it reads are chosen by the MAE of the validation windows. Returns the longest lookback chosen.
int fit_ridge(const Model& model, const Tables& tables, const Windows& windows,
              const kernels::BackendPtr& backend);

}  // namespace tidegate
