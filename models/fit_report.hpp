#pragma once

#include <tidegate/models/fit.hpp>

namespace tidegate {

/// All of a fit's report but the forecast. Call it with the model that was scored.
Report describe_fit(const FitResult& result, const Tables& tables);

/// Adds the forecast, after the recent past, and the notes.
void add_forecast(Report& report, const FitResult& result, const Dataset& data);

}  // namespace tidegate
