#include <tidegate/tools/tables.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/csv.hpp>

namespace tidegate::tools {
namespace {

using Row = std::vector<std::string>;

/// The first column to the left and the others to the right.
std::string aligned(const std::vector<Row>& rows) {
  std::vector<size_t> widths(rows[0].size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

/// Four significant digits, or all of the whole part.
std::string figure(double value) {
  if (!std::isfinite(value)) return "-";
  return std::abs(value) >= 1000 && std::abs(value) < 1e12 ? fmt::format("{:.0f}", value)
                                                           : fmt::format("{:#.4g}", value);
}

/// Targets in different units can only be pooled on their own scales.
Row score_row(std::string name, const Errors& errors, bool scaled) {
  return {std::move(name),
          figure(scaled ? errors.scaled_mae : errors.mae),
          figure(scaled ? std::sqrt(errors.scaled_mse) : errors.rmse),
          figure(errors.mape),
          figure(errors.smape),
          figure(errors.mase),
          figure(scaled ? NAN : errors.r2)};
}

}  // namespace

std::string score_table(const Scoreboard& board, const Report::Part& part, const Schema& schema,
                        const std::vector<Scoreboard::Entry>& others) {
  const Scores& scores = board.model.scores;
  if (scores.labels == 0) return board.verdict() + '\n';
  const auto header = [](const std::string& scale) {
    return Row{"", scale + "MAE", scale + "RMSE", "MAPE %", "sMAPE %", "MASE", "R2"};
  };
  const bool scaled = scores.is_scaled();
  std::vector<Row> rows{header(scaled ? "scaled " : ""), score_row(board.model.name, scores, scaled)};
  for (const auto* entries : {&others, &board.baselines}) {
    for (const Scoreboard::Entry& entry : *entries)
      rows.push_back(score_row(entry.name, entry.scores, scaled));
  }
  std::string text = fmt::format("\nScores over {} {} windows, {} to {}\n{}", part.windows, part.name,
                                 part.start, part.end, aligned(rows));
  if (scores.zero_labels > 0)
    text +=
        fmt::format("MAPE leaves out {} of {} values, which are zero.\n", scores.zero_labels, scores.labels);
  if (!std::isnan(scores.mae_of_limit)) {
    text += fmt::format("MAE is {:.2f}% of the upper limit, and RMSE {:.2f}%.\n", 100 * scores.mae_of_limit,
                        100 * scores.rmse_of_limit);
  }
  for (const auto& [level, share] : scores.coverage)
    text += fmt::format("The {}% interval held {:.1f}% of the values.\n", level, 100 * share);
  if (scores.per_target.size() > 1) {
    rows = {header("")};
    for (size_t i = 0; i < scores.per_target.size(); ++i)
      rows.push_back(score_row(schema.columns[i].name, scores.per_target[i], false));
    text += '\n' + aligned(rows);
  }
  return text + '\n' + board.verdict() + '\n';
}

std::string candidate_table(const Trained& trained) {
  if (trained.candidates.empty()) return "";
  const std::string error = "validation " + monitored(trained.model.settings().train);
  std::vector<Row> rows{{"Candidates, with errors in training deviations", error, "weight"}};
  for (const Candidate& candidate : trained.candidates) {
    rows.push_back({candidate.name, figure(candidate.validation_error),
                    candidate.weight > 0 ? fmt::format("{:.0f}%", 100 * candidate.weight) : "-"});
  }
  rows.push_back({"their blend", figure(trained.blend_error), "100%"});
  return '\n' + aligned(rows);
}

std::string comparison_table(const Comparison& comparison) {
  std::vector<Row> rows{{"", "MAE", "spread", "RMSE", "validation MAE", "parameters", "seconds"}};
  for (const Contender& row : comparison.contenders) {
    rows.push_back({row.name, figure(row.mae), figure(row.mae_spread), figure(row.rmse),
                    figure(row.validation_mae), std::to_string(row.parameters),
                    fmt::format("{:.1f}", row.seconds)});
  }
  std::vector<Contender> ranked = comparison.contenders;
  std::ranges::stable_sort(ranked, {}, &Contender::mae);
  const Contender &first = ranked[0], &second = ranked[1];
  // Twice the standard error of the difference; a baseline has no spread.
  const auto variance = [](const Contender& row) {
    return row.runs > 1 ? row.mae_spread * row.mae_spread / row.runs : 0;
  };
  const bool clear = second.mae - first.mae > 2 * std::sqrt(variance(first) + variance(second));
  const char* certainty = comparison.seeds == 1 ? "With one seed that may be chance: add --seeds 3."
                          : clear               ? "The gap is more than seeds alone would explain."
                                                : "The gap is within what seeds alone would explain.";
  const double percent = second.mae > 0 ? 100 * (1 - first.mae / second.mae) : 0;
  const std::string verdict = percent < 0.05
                                  ? fmt::format("{} and {} share the lowest MAE.", first.name, second.name)
                                  : fmt::format("{} has the lowest MAE, {:.1f}% below {}. {}", first.name,
                                                percent, second.name, certainty);
  return fmt::format("\nTest scores over {} windows{}\n{}\n{}\n", comparison.windows,
                     comparison.scaled ? ", in deviations of the training part" : "", aligned(rows), verdict);
}

std::string comparison_csv(const Comparison& comparison) {
  std::string csv = "model,runs,mae,mae_spread,rmse,validation_mae,parameters,seconds\n";
  for (const Contender& row : comparison.contenders) {
    csv += fmt::format("{},{},{},{},{},{},{},{:.3f}\n", csv_text(row.name), row.runs, row.mae,
                       row.runs > 1 ? fmt::to_string(row.mae_spread) : "", row.rmse, row.validation_mae,
                       row.parameters, row.seconds);
  }
  return csv;
}

}  // namespace tidegate::tools
