#pragma once

#include <tidegate/models/training/batches.hpp>

namespace tidegate {

/// Sets a structural model's weights from the rows up to the last labels of these origins. They are the mean
/// over many processes, each weighed by how well it explains those rows. Any other model is left as it is.
/// Returns the log-likelihood of the rows, up to a constant that no transform changes.
double fit_structural(const Model& model, const Tables& tables, const std::vector<int32_t>& origins,
                      const kernels::BackendPtr& backend);

}  // namespace tidegate
