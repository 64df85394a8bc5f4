#pragma once

#include <tidegate/models/model.hpp>

namespace tidegate {

/// One column of table[rows, width].
std::vector<float> column_of(const Tensor& table, Index column);

/// A target's column of the inputs or the labels, on the scale that the model sees it on.
std::vector<float> target_column(const Tensor& table, const Model& model, Index target,
                                 const kernels::BackendPtr& backend);

}  // namespace tidegate
