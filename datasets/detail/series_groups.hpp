#pragma once

#include <tidegate/datasets/table.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace tidegate::detail {

/// The rows of a table that make one series, in the file's order.
struct SeriesGroup {
  std::string name;
  std::vector<int32_t> rows;
};

/// The table's series by name. Without id columns there is one, unnamed.
std::vector<SeriesGroup> group_series(const Table& table, const std::vector<std::string>& id_columns);

/// A table of just the times and lines of some rows.
Table stamps_of(const Table& table, const std::vector<int32_t>& rows);

/// A table of some rows.
Table select_rows(const Table& table, const std::vector<int32_t>& rows);

/// The spacing that most rows have within their series.
Step usual_step(const Table& table, const std::vector<SeriesGroup>& groups);

/// "'a', 'b', 'c' and 5 more".
std::string some_names(const std::vector<std::string>& names);

}  // namespace tidegate::detail
