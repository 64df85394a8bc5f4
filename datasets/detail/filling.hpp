#pragma once

#include <tidegate/datasets/schema.hpp>
#include <tidegate/datasets/split.hpp>

#include <cmath>
#include <functional>
#include <span>

namespace tidegate::detail {

// A stream calls these for every forecast, so none of them allocates.

/// The steps before a value that it must stand out from to be a spike.
inline constexpr int kSpikeWindow = 24;

/// The value that is usual for a row's position in the season.
using Usual = std::function<double(int row)>;

/// That value for a series with this scale, in the column's own units.
double usual_value(const Schema& schema, int column, const Scale& scale, const Timeline& timeline, int row);

/// Calls `visit` with each run of NaN, which it may fill.
template <typename Visit>
void for_each_gap(std::span<const double> values, Visit visit) {
  for (int row = 0; row < std::ssize(values); ++row) {
    const int begin = row;
    while (row < std::ssize(values) && std::isnan(values[row])) ++row;
    if (row > begin) visit(RowRange{begin, row});
  }
}

/// A short gap between values becomes a straight line, and any other takes the usual values. In a column that
/// is known ahead, which a window reads beyond its origin, every gap is filled from the past.
void fill_gap(RowRange gap, const InputColumn& input, const Usual& usual, std::span<double> values);

/// The first rows of a gap. From there, nobody can tell yet whether it is short or what ends it, so a window
/// that ends among them sees the value before the gap instead.
RowRange undecided_rows(RowRange gap);

/// Makes NaN of the values that stand far out from those just before them, if the schema asks for that in
/// this column, and returns how many.
int remove_spikes(const Schema& schema, int column, const Usual& usual, std::span<double> values);

}  // namespace tidegate::detail
