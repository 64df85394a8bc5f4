#pragma once

#include <tidegate/datasets/detail/column_choice.hpp>

#include <string>
#include <vector>

namespace tidegate::detail {

enum class Scaler { standard, minmax, robust };

Scaler scaler_named(const std::string& name);

/// Fits a column's scaler and fill profile, or its vocabulary. Refuses a target that holds a sentinel.
InputColumn fit_column(const TrainingPart& training, ChosenColumn chosen, Limits limits, Scaler scaler,
                       std::vector<std::string>& notes);

}  // namespace tidegate::detail
