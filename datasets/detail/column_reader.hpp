#pragma once

#include <tidegate/datasets/detail/raw_table.hpp>
#include <tidegate/datasets/table.hpp>

#include <vector>

namespace tidegate::detail {

/// Turns every column's text into numbers and labels, releasing the text as it goes.
std::vector<Column> read_columns(RawTable& raw, const std::vector<int>& time_columns,
                                 const ReadOptions& options);

}  // namespace tidegate::detail
