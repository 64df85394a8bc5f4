#pragma once

#include <tidegate/datasets/schema.hpp>

#include <string_view>
#include <vector>

namespace tidegate::detail {

/// A sine and a cosine for each of day, week and year that is longer than the step and fits in the training
/// part.
std::vector<InputColumn> calendar_columns(Step step, int training_rows);

/// Computes one calendar column.
struct CalendarWave {
  /// Throws InputError for a name that calendar_columns never gives.
  explicit CalendarWave(std::string_view name);

  double operator()(Time local_time, Step step) const;

 private:
  double (*phase_)(Time, Step) = nullptr;
  bool is_sine_;
};

}  // namespace tidegate::detail
