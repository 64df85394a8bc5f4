#pragma once

#include <tidegate/datasets/detail/raw_table.hpp>
#include <tidegate/datasets/timeline.hpp>

#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace tidegate::detail {

/// The time of a row whose time cell is empty.
inline constexpr Time kNoTime = std::numeric_limits<Time>::min();

/// The times of a table's rows, on the file's own clock.
struct RowTimes {
  std::vector<Time> local;
  std::vector<int16_t> offsets;
  bool has_calendar = true;
  bool is_unix_time = false;
  std::string format;  ///< The --time-format that reads them the same way again.
  std::vector<std::string> notes;
};

/// Whether a --time-format is a strptime pattern.
inline bool is_pattern(const std::string& format) { return format.contains('%'); }

/// Reads written dates. Without a format, the whole column decides the order of day, month and year.
RowTimes read_dates(const RawTable& raw, const Cells& cells, const std::string& name,
                    const std::string& format);

/// Reads numbers that are years, dates such as 20240131, spreadsheet serials or Unix times, if all are one of
/// these.
std::optional<RowTimes> read_numeric_dates(const RawTable& raw, int column);

/// Reads whole numbers that count steps, if all are.
std::optional<RowTimes> read_step_numbers(const Cells& cells);

}  // namespace tidegate::detail
