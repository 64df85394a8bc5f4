#pragma once

#include <tidegate/datasets/detail/column_choice.hpp>

#include <string>
#include <vector>

namespace tidegate::detail {

/// Adds the inputs that are made of one column to a schema, with their scales and fill profiles or their
/// vocabulary. Each series in the schema's `series_scales` gets a scale for each. Refuses a target that holds
/// a sentinel.
void fit_column(const TrainingPart& training, ChosenColumn chosen, Limits limits, Schema& schema,
                std::vector<std::string>& notes);

}  // namespace tidegate::detail
