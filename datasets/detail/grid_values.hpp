#pragma once

#include <tidegate/datasets/detail/grid.hpp>
#include <tidegate/datasets/schema.hpp>

#include <span>
#include <string>
#include <vector>

namespace tidegate::detail {

/// One column on the grid.
struct GridValues {
  std::vector<double> values;  ///< NaN where nothing was observed.
  int outside_limits = 0;
};

/// At each time, the mean of what the input's form makes of the cells within its limits. Text where a number
/// belongs is an error.
GridValues number_values(const Table& table, const Column& column, const Grid& grid,
                         const InputColumn& input);

/// A cell as a category, in one spelling for "Rain", "rain" and "rain."; empty where it is missing.
std::string category_label(const Column& column, int row);

/// The slot of the first category at each time; NaN where there is none.
std::vector<double> category_slots(const Column& column, const Grid& grid, const InputColumn& input);

/// The values that are not NaN.
std::vector<double> observed_values(std::span<const double> values);

}  // namespace tidegate::detail
