#pragma once

#include <tidegate/datasets/schema.hpp>
#include <tidegate/datasets/split.hpp>
#include <tidegate/datasets/timeline.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace tidegate {

/// One series of a Dataset. Every row number is a row of the dataset's inputs.
struct Series {
  std::string name;   ///< Its ids joined by "/"; empty for a plain file.
  RowRange block;     ///< Padding, then `rows`, then gap + horizon future rows.
  RowRange rows;      ///< The history, up to the last row with an observed target.
  Timeline timeline;  ///< Its row 0 is `rows.begin`.
  Split split;
  /// No earlier origin is scored or trained on: a series that is new to the schema is scaled from the rows up
  /// to here.
  int first_origin = 0;
  std::vector<Scale> targets;
  /// The known-future columns that lack a value in some future row.
  std::vector<std::string> lacking_future;

  bool has_future() const { return lacking_future.empty(); }
  RowRange part(Part which) const {
    if (which == Part::all) return rows;
    return which == Part::train ? split.train : which == Part::validation ? split.validation : split.test;
  }
  Time time_of(int row) const { return timeline.time(row - rows.begin); }
  std::string time_text(int row) const { return timeline.text(row - rows.begin); }
  /// The first row at or after a time, from `rows.begin` to `rows.end`.
  int row_at(Time time) const { return rows.begin + std::clamp(timeline.row_at(time), 0, rows.size()); }
};

}  // namespace tidegate
