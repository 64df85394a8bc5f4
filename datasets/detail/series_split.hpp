#pragma once

#include <tidegate/datasets/detail/grid.hpp>

#include <vector>

namespace tidegate::detail {

struct SeriesSplits {
  std::vector<Split> of_series;  ///< In rows from each series' start.
  bool share_cuts = false;
};

/// The split with each of its row numbers passed through `move`.
template <typename Move>
Split with_cuts_moved(Split split, Move move) {
  for (RowRange* part : {&split.train, &split.validation, &split.test})
    *part = {move(part->begin), move(part->end)};
  return split;
}

/// Splits the first `lengths` rows of each series: at the same times if their spans mostly overlap, and
/// otherwise each on its own. Without `parts`, every row is in the test part.
SeriesSplits split_series(const Grid& grid, const std::vector<int>& lengths,
                          const std::vector<double>& parts);

}  // namespace tidegate::detail
