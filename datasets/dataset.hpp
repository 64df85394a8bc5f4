#pragma once

#include <tidegate/datasets/options.hpp>
#include <tidegate/datasets/schema.hpp>
#include <tidegate/datasets/series.hpp>
#include <tidegate/datasets/table.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tidegate {

/// The longest gap that is interpolated, and so the most rows of a window that can differ from the table.
inline constexpr int kTailSteps = 3;

/// The labels of origin o are the rows (o + gap, o + gap + horizon].
struct Reach {
  int horizon = 0;
  int gap = 0;
};

/// A first and a last time, as text; both are empty where there are no rows.
struct TimeSpan {
  std::string start;
  std::string end;
};

/// Regular series, scaled and filled, from which windows are gathered.
struct Dataset {
  std::string source;  ///< The file's name, for messages.
  Schema schema;
  std::vector<Series> series;  ///< By name, which is also the order of their blocks.
  int horizon = 0;
  int gap = 0;
  int block_rows = 0;     ///< The rows of all blocks: those of `inputs` before the tails.
  int training_rows = 0;  ///< Summed over the series.
  /// The rows that every validation, test and forecast origin has up to itself. Only a long table is padded
  /// to that end.
  int longest_lookback = 0;

  /// Row-major, `width()` columns: each series' block, then the tails. A future row holds the known-future
  /// columns and the calendar, and zero elsewhere.
  std::vector<float> inputs;
  /// For each origin in [0, block_rows), the first of the kTailSteps rows of `inputs` that end its window.
  /// An interpolated cell would show a window its future, so an origin near the start of a gap has rows of
  /// its own, filled from the past alone. For any other origin this is origin - 2, even where that is
  /// negative.
  std::vector<int32_t> tail_rows;
  /// Row-major, block_rows x targets, in original units; NaN where nothing was observed.
  std::vector<double> observed;
  /// Everything that was filled, merged or left out, the table's notes included.
  std::vector<std::string> notes;

  int width() const { return schema.width(); }
  int32_t tail_row(int origin) const { return tail_rows[origin]; }

  /// The series whose block holds the row.
  const Series& series_of(int row) const;
  /// A time that compares across series and files: in UTC where there are offsets or a time zone.
  Time time_of(int row) const { return series_of(row).time_of(row); }
  std::string time_text(int row) const { return series_of(row).time_text(row); }
  /// A time that the user typed or that time_text wrote, on the clock of time_of.
  Time parse_time(std::string_view typed) const;
  /// The part's earliest and latest time over all series.
  TimeSpan span(Part part) const;
};

/// Prepares a table for fitting: chooses the columns and fits the schema on the training part.
Dataset prepare(Table table, const DataOptions& options, Reach reach);

/// Prepares a table with a schema that was fitted before. Without a split, every row is in the test part.
Dataset prepare(Table table, const Schema& schema, Reach reach, int lookback,
                const std::vector<double>& split = {});

/// Which rows and known-future columns a forecast from the data's end still needs; empty if none.
std::string missing_future(const Dataset& data);

/// The rows that `prepare` would lay before a typed time, given the schema's step, series and time zone.
Table rows_before(const Table& table, std::string_view time, const Schema& schema);

}  // namespace tidegate
