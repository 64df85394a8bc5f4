#pragma once

#include <tidegate/datasets/schema.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace tidegate::detail {

inline constexpr std::string_view kHolidayColumn = "holiday";

/// A sine and a cosine for each of day, week and year that is longer than the step and fits in the training
/// part.
std::vector<InputColumn> calendar_columns(Step step, int training_rows);

/// The local midnights of the dates in a file, in order.
std::vector<Time> read_holidays(const std::string& path);

/// Computes one calendar column.
class CalendarInput {
 public:
  /// Throws InputError for a name that is no calendar column.
  CalendarInput(std::string_view name, const std::vector<Time>& holidays);

  double operator()(const Timeline& timeline, int row) const;

 private:
  const std::vector<Time>& holidays_;
  double (*phase_)(Time, Step) = nullptr;  ///< Null for the holidays.
  bool is_sine_;
};

}  // namespace tidegate::detail
