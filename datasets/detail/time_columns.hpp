#pragma once

#include <tidegate/datasets/detail/date_column.hpp>
#include <tidegate/datasets/options.hpp>

#include <vector>

namespace tidegate::detail {

struct TimeColumns {
  std::vector<int> columns;  ///< Empty for row order.
  RowTimes times;
};

/// Reads the time from the columns that the options name, or else from those that hold it.
TimeColumns read_time_columns(const RawTable& raw, const ReadOptions& options);

}  // namespace tidegate::detail
