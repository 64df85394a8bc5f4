#pragma once

#include <span>
#include <string>
#include <vector>

namespace tidegate::page {

/// The side of the square in which paths are drawn; the browser stretches it over the plot.
inline constexpr int kCanvas = 2000;

/// Where rows and values lie, from 0 at the left or top to 1 at the right or bottom.
struct Frame {
  size_t rows;
  double low, high;
  /// Rows that share one of this many columns are drawn as their extremes.
  size_t columns;

  double x(size_t row) const;
  double y(double value) const;
};

/// Rows to be joined by a line.
using Run = std::vector<size_t>;

/// The rows of each column's least and greatest value, in order. A column without a finite value ends a run.
std::vector<Run> thinned(std::span<const double> values, size_t columns);

// Data for SVG paths. A lone point is a stroke of no length, which round caps show as a dot.
std::string line_path(const Frame& frame, std::span<const double> values);
std::string band_path(const Frame& frame, std::span<const double> low, std::span<const double> high);
/// Dots at the points that have room for one: all of a short line, and any that stands alone.
std::string dot_path(const Frame& frame, std::span<const double> values);
/// A dot at every finite value.
std::string scatter_path(const Frame& frame, std::span<const double> values);

}  // namespace tidegate::page
