#pragma once

#include <tidegate/datasets/table.hpp>

namespace tidegate::detail {

/// Refuses a table whose repeated times are told apart by other columns: merging would average unrelated
/// series.
void refuse_several_series(const Table& table);

}  // namespace tidegate::detail
