#pragma once

#include <tidegate/models/compare.hpp>

namespace tidegate::tools {

/// A model's scores beside any `others` and the baselines', its intervals' coverage, and a verdict.
std::string score_table(const Scoreboard& board, const Report::Part& part, const Schema& schema,
                        const std::vector<Scoreboard::Entry>& others = {});

/// What an auto model tried and what it chose; nothing for another model.
std::string candidate_table(const Trained& trained);

std::string comparison_table(const Comparison& comparison);
std::string comparison_csv(const Comparison& comparison);

}  // namespace tidegate::tools
