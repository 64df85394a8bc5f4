#pragma once

#include <tidegate/datasets/dataset.hpp>
#include <tidegate/datasets/detail/grid.hpp>

namespace tidegate::detail {

/// Writes the inputs, tails, observed targets and target scales of a dataset whose blocks are arranged, and
/// notes what it fills. Fitting and predicting both end here. Releases the table's columns as it goes.
void write_inputs(Table& table, const Grid& grid, Dataset& data);

}  // namespace tidegate::detail
