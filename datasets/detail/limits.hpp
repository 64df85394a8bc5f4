#pragma once

#include <tidegate/datasets/schema.hpp>
#include <tidegate/datasets/table.hpp>

#include <string>
#include <vector>

namespace tidegate::detail {

/// The limits of each of the table's columns, from entries such as "power=0:3600" or "a=0:,b=:1".
std::vector<Limits> parse_limits(const Table& table, const std::vector<std::string>& entries);

}  // namespace tidegate::detail
