#pragma once

#include <tidegate/models/compare.hpp>

namespace tidegate::tools {

/// The test scores beside the baselines', and a verdict.
std::string score_table(const FitResult& result);

std::string comparison_table(const Comparison& comparison);
std::string comparison_csv(const Comparison& comparison);

}  // namespace tidegate::tools
