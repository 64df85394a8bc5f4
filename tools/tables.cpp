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

std::string verdict(const std::string& name, double error, const std::string& baseline,
                    double baseline_error) {
  const double change = 100 * (error / baseline_error - 1);
  if (error == baseline_error || std::abs(change) < 0.05) {
    return fmt::format("{} does not beat the best baseline, {}: their MAE is the same.\n", name, baseline);
  }
  if (change < 0)
    return fmt::format("{} beats the best baseline, {}: its MAE is {:.1f}% lower.\n", name, baseline,
                       -change);
  const std::string by = std::isfinite(change) ? fmt::format("{:.1f}% ", change) : "";
  return fmt::format("{} does not beat the best baseline, {}: its MAE is {}higher.\n", name, baseline, by);
}

}  // namespace

std::string score_table(const FitResult& result) {
  if (result.test.labels == 0) return "There is no test part, so there are no scores.\n";
  const std::string& name = result.model.settings().model.name;
  const bool scaled = result.test.per_target.size() > 1;
  std::vector<Row> rows{
      {"", scaled ? "scaled MAE" : "MAE", scaled ? "scaled RMSE" : "RMSE", "MAPE %", "sMAPE %", "MASE", "R2"},
      score_row(name, result.test, scaled)};
  for (const Baselines::Entry& baseline : result.baselines.entries)
    rows.push_back(score_row(baseline.name, baseline.test, scaled));
  std::string text = fmt::format("\nTest scores over {} windows, {} to {}\n{}", result.test_part.windows,
                                 result.test_part.start, result.test_part.end, aligned(rows));
  if (result.test.zero_labels > 0) {
    text += fmt::format("MAPE leaves out {} of {} values, which are zero.\n", result.test.zero_labels,
                        result.test.labels);
  }
  if (!std::isnan(result.test.mae_of_limit)) {
    text += fmt::format("MAE is {:.2f}% of the upper limit, and RMSE {:.2f}%.\n",
                        100 * result.test.mae_of_limit, 100 * result.test.rmse_of_limit);
  }
  if (scaled) {
    rows.resize(1);
    rows[0][1] = "MAE";
    rows[0][2] = "RMSE";
    for (size_t i = 0; i < result.test.per_target.size(); ++i) {
      rows.push_back(score_row(result.model.schema().columns[i].name, result.test.per_target[i], false));
    }
    text += '\n' + aligned(rows);
  }
  const Baselines::Entry& best = result.baselines.best();
  return text + "\n" + verdict(name, result.test.scaled_mae, best.name, best.test.scaled_mae);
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
  return fmt::format("\nTest scores over {} windows{}\n{}\n{} has the lowest MAE, {:.1f}% below {}. {}\n",
                     comparison.windows, comparison.scaled ? ", in deviations of the training part" : "",
                     aligned(rows), first.name, second.mae > 0 ? 100 * (1 - first.mae / second.mae) : 0,
                     second.name, certainty);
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
