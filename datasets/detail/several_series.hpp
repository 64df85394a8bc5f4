#pragma once

#include <tidegate/datasets/detail/series_groups.hpp>

namespace tidegate::detail {

/// Refuses a table whose repeated times within a group are told apart by other columns: merging would average
/// unrelated series.
void refuse_several_series(const Table& table, const std::vector<SeriesGroup>& groups,
                           std::vector<std::string> id_columns);

}  // namespace tidegate::detail
