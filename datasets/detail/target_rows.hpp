#pragma once

#include <tidegate/datasets/detail/grid.hpp>
#include <tidegate/datasets/schema.hpp>

#include <vector>

namespace tidegate::detail {

/// Where the targets were observed. Rows are counted from the start of each series.
class TargetRows {
 public:
  explicit TargetRows(const Grid& grid);

  void add_target(const Table& table, const Column& column, Limits limits);

  /// Each series' rows up to its last observed target.
  std::vector<int> lengths() const;
  /// How many of a series' first rows are observed.
  int observed_among(int series, int rows) const;
  /// The rows that it takes to see `wanted` observed ones and two different values; the series' length if it
  /// never does. No later row moves this.
  int rows_to_see(int series, int wanted) const;

 private:
  int length(int series) const;

  const Grid* grid_;
  std::vector<bool> observed_;
  std::vector<int> rows_to_vary_;
};

}  // namespace tidegate::detail
