#pragma once

#include <tidegate/datasets/detail/series_groups.hpp>

#include <string>
#include <vector>

namespace tidegate::detail {

/// The columns that tell apart the repeated times within groups; none if the times hardly repeat.
std::vector<std::string> find_series_columns(const Table& table, const std::vector<SeriesGroup>& groups);

/// Refuses groups that need more id columns than they have: merging would average unrelated series.
void refuse_several_series(const Table& table, const std::vector<SeriesGroup>& groups,
                           std::vector<std::string> id_columns);

}  // namespace tidegate::detail
