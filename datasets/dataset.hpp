#pragma once

#include <tidegate/datasets/options.hpp>
#include <tidegate/datasets/schema.hpp>
#include <tidegate/datasets/split.hpp>
#include <tidegate/datasets/table.hpp>
#include <tidegate/datasets/timeline.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace tidegate {

/// The longest gap that is interpolated, and so the most rows of a window that can differ from the table.
inline constexpr int kTailSteps = 3;

/// A regular series, scaled and filled, from which windows are gathered.
struct Dataset {
  std::string source;  ///< The file's name, for messages.
  Schema schema;
  Timeline timeline;
  int rows = 0;  ///< Grid rows up to the last with an observed target.
  int horizon = 0;
  Split split;

  /// Row-major, `width()` columns. Rows [0, rows) are history. Rows [rows, rows + horizon) are the future:
  /// the calendar, and zero elsewhere. After those come the tails.
  std::vector<float> inputs;
  /// For each origin in [0, rows), the first of the kTailSteps rows of `inputs` that end its window.
  /// An interpolated cell would show a window its future, so an origin near the start of a gap has rows of
  /// its own, filled from the past alone. For any other origin this is origin - 2, even where that is
  /// negative.
  std::vector<int32_t> tail_rows;
  /// Row-major, rows x targets, in original units; NaN where nothing was observed.
  std::vector<double> observed;
  /// Everything that was filled, merged or left out, the table's notes included.
  std::vector<std::string> notes;

  int width() const { return schema.width(); }
  int32_t tail_row(int origin) const { return tail_rows[origin]; }
  std::string time_text(int row) const { return timeline.text(row); }
  std::vector<int> seasons() const { return schema.step.seasons(); }
};

/// Prepares a table for fitting: chooses the columns and fits the schema on the training part.
Dataset prepare(Table table, const DataOptions& options, int horizon);

/// Prepares a table with a schema that was fitted before. Every row belongs to the test part.
Dataset prepare(Table table, const Schema& schema, int horizon);

}  // namespace tidegate
