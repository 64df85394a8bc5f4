#pragma once

#include <tidegate/models/fit.hpp>

namespace tidegate {

/// Sets each candidate's validation error, and returns that of the blend with the weights that they have.
/// With `choose`, it first chooses those weights.
double weigh(std::vector<Candidate>& candidates, const Settings& settings, const Tables& tables, bool choose);

}  // namespace tidegate
