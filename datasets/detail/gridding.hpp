#pragma once

#include <tidegate/datasets/detail/grid.hpp>
#include <tidegate/datasets/schema.hpp>

namespace tidegate::detail {

/// Lays a table out by the series columns and the time zone of a schema. A fitted schema's step must suit the
/// table; one without columns yet leaves the step to the table. The table's times become the zone's.
Grid lay_on_grid(Table& table, const Schema& schema);

}  // namespace tidegate::detail
