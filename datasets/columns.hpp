#pragma once

#include <tidegate/datasets/table.hpp>

#include <cstdint>
#include <limits>
#include <string>
#include <variant>
#include <vector>

namespace tidegate {

/// Labels, which are never read as numbers.
struct Categories {
  std::vector<std::string> labels;
  std::vector<int32_t> codes;  ///< For each row, an index into `labels`; negative where it is missing.
};

/// Dates with their times of day.
struct Times {
  static constexpr Time kMissing = std::numeric_limits<Time>::min();

  std::vector<Time> times;           ///< In UTC if there are offsets, and otherwise on the local clock.
  std::vector<int16_t> utc_offsets;  ///< In minutes, for each row or for none.
};

/// A column in memory. A number that is not finite is missing. Texts are read as a file's cells are, so they
/// may hold dates, numbers or words such as "n/a".
struct NamedColumn {
  std::string name;
  std::variant<std::vector<double>, std::vector<std::string>, Categories, Times> cells;
};

/// The table of some columns of one length. Its time is found as a file's is, and messages count its rows
/// from 1. Throws InputError.
Table make_table(std::vector<NamedColumn> columns, const ReadOptions& options = {},
                 const std::string& source = "the data");

}  // namespace tidegate
