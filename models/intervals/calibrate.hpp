#pragma once

#include <tidegate/models/training/batches.hpp>

namespace tidegate {

/// Split conformal calibration on windows that the model was not trained on, at the levels in its settings.
Calibration calibrate(const Model& model, const Tables& tables, const std::vector<int32_t>& origins,
                      const kernels::BackendPtr& backend);

}  // namespace tidegate
