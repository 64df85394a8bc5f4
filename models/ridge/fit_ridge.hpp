#pragma once

#include <tidegate/datasets/windows.hpp>
#include <tidegate/models/training/batches.hpp>

namespace tidegate {

/// Solves the model's ridge regression on the training windows, or on `final_origins` if there are any. Its
/// penalty, its inputs and how much of the window it reads are chosen by the MAE that a solution on the
/// training windows has on the validation windows. Returns the longest lookback chosen.
int fit_ridge(const Model& model, const Tables& tables, const Windows& windows,
              const kernels::BackendPtr& backend, const std::vector<int32_t>& final_origins = {});

}  // namespace tidegate
