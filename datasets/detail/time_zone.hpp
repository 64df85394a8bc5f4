#pragma once

#include <tidegate/datasets/detail/series_groups.hpp>

#include <string>
#include <vector>

namespace tidegate::detail {

// Each of these throws InputError for a zone that the system's database lacks.

/// Gives the zone's offsets to Unix times and to times that state others.
void convert_to_zone(Table& table, const std::string& zone);

/// Reads times without offsets as the zone's, and notes the changes of its clock.
void place_in_zone(Table& table, const std::vector<SeriesGroup>& groups, Step step, const std::string& zone);

/// Sets the offsets of a timeline's first `rows` rows, be they absent from the file or beyond its end.
void follow_zone(Timeline& timeline, int rows, const std::string& zone);

}  // namespace tidegate::detail
