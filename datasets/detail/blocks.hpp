#pragma once

#include <tidegate/datasets/dataset.hpp>
#include <tidegate/datasets/detail/grid.hpp>

#include <optional>
#include <vector>

namespace tidegate::detail {

/// Gives each series its block of rows, in a dataset whose schema and reach are set. `lengths` and `splits`
/// count from each series' start. Without a lookback, the longest that the training part allows is provided
/// for.
void arrange_blocks(const Grid& grid, const std::vector<int>& lengths, const std::vector<Split>& splits,
                    std::optional<int> lookback, Dataset& data);

}  // namespace tidegate::detail
