#pragma once

#include <tidegate/datasets/split.hpp>

#include <functional>
#include <vector>

namespace tidegate::detail {

/// The value that is usual for a row's position in the season.
using Usual = std::function<double(int row)>;

/// The runs of NaN.
std::vector<RowRange> find_gaps(const std::vector<double>& values);

/// A short gap between values becomes a straight line, and any other takes the usual values.
void fill_gap(RowRange gap, const Usual& usual, std::vector<double>& values);

/// Carries the last value for as long as a gap may be short, and then takes the usual values.
void fill_gap_from_the_past(RowRange gap, const Usual& usual, std::vector<double>& values);

/// Makes NaN of the values that stand far out from those just before them, and returns how many.
int remove_spikes(const Usual& usual, std::vector<double>& values);

}  // namespace tidegate::detail
