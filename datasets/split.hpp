#pragma once

#include <vector>

namespace tidegate {

/// The rows [begin, end).
struct RowRange {
  int begin = 0;
  int end = 0;

  int size() const { return end - begin; }
  bool operator==(const RowRange&) const = default;
};

/// Three consecutive parts of a series, from row 0.
struct Split {
  RowRange train;
  RowRange validation;
  RowRange test;
  std::vector<double> fractions;  ///< Empty when the parts were given as row counts.
};

/// Splits by three fractions that add up to 1, or by three row counts.
Split split_rows(int rows, const std::vector<double>& parts);

}  // namespace tidegate
