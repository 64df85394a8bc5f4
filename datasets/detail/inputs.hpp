#pragma once

#include <tidegate/datasets/dataset.hpp>
#include <tidegate/datasets/detail/grid.hpp>

namespace tidegate::detail {

/// Writes the inputs, tails and observed targets of a dataset whose schema and size are set, and notes what
/// it fills. Fitting and predicting both end here. Releases the table's columns as it goes.
void write_inputs(Table& table, const Grid& grid, Dataset& data);

}  // namespace tidegate::detail
