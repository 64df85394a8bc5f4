#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/fitting.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/sentinel.hpp>
#include <tidegate/datasets/detail/series.hpp>
#include <tidegate/datasets/detail/statistics.hpp>

#include <map>

namespace tidegate::detail {
namespace {

using Kind = InputColumn::Kind;

/// A longer profile would be mostly noise, and most of the model file.
constexpr int kLongestProfile = 2880;
/// More one-off categories than this are the nature of the column, not slips of the keyboard.
constexpr size_t kMostSlips = 3;

void fit_scaler(std::vector<double> observed, Scaler scaler, InputColumn& input) {
  const auto [low, high] = std::ranges::minmax(observed);
  const double deviation = deviation_of(observed);
  input.never_negative = low >= 0;
  input.deviation = deviation > 0 ? deviation : 1;
  if (input.kind == Kind::boolean) return;
  double spread = 0;
  if (scaler == Scaler::standard) {
    input.offset = mean_of(observed);
  } else if (scaler == Scaler::minmax) {
    input.offset = low;
    spread = high - low;
  } else {
    input.offset = quantile_of(observed, 0.5);
    spread = quantile_of(observed, 0.75) - quantile_of(observed, 0.25);
  }
  input.scale = spread > 0 ? spread : input.deviation;
}

/// Over the shortest season if the values cover it twice. A position that was never observed gets `mean`.
std::vector<double> seasonal_means(std::span<const double> values, const Timeline& timeline, double mean) {
  const std::vector<int> seasons = timeline.step.seasons();
  if (seasons.empty() || seasons[0] > kLongestProfile || 2 * seasons[0] > std::ssize(values)) return {mean};
  std::vector<double> means(seasons[0]);
  std::vector<int> counts(seasons[0]);
  for (int row = 0; row < std::ssize(values); ++row) {
    if (std::isnan(values[row])) continue;
    const int position = timeline.season_position(row, seasons[0]);
    means[position] += values[row];
    ++counts[position];
  }
  for (size_t i = 0; i < means.size(); ++i) means[i] = counts[i] > 0 ? means[i] / counts[i] : mean;
  return means;
}

std::vector<std::string> fit_vocabulary(const TrainingPart& training, const Column& column,
                                        std::vector<std::string>& notes) {
  std::map<std::string, int> labels;
  for (const int row : training.table_rows) ++labels[category_label(column, row)];
  labels.erase("");
  if (labels.empty()) {
    refuse("{}: column '{}' has no categories in the training part. Leave it out.", training.table.source,
           column.name);
  }
  std::vector<std::string> vocabulary;
  std::vector<std::string> seen_once;
  for (const auto& [label, count] : labels) {
    vocabulary.push_back(label);
    if (count == 1) seen_once.push_back(label);
  }
  if (!seen_once.empty() && seen_once.size() <= kMostSlips) {
    notes.push_back(fmt::format("'{}' is '{}' only once in the training part; check the spelling.",
                                column.name, fmt::join(seen_once, "' or '")));
  }
  return vocabulary;
}

/// This looks at every row, since a code among the test labels spoils the scores. It never changes a value.
void check_for_sentinel(const Table& table, const InputColumn& input, const Series& series,
                        std::vector<std::string>& notes) {
  const auto says_none = [](const std::string& value) { return lower_case(value) == "none"; };
  if (std::ranges::any_of(table.options.missing, says_none)) return;
  const auto sentinel = find_sentinel(observed_values(series.values));
  if (!sentinel) return;
  const std::string message = fmt::format(
      "Column '{0}' of {1} holds {2} in {3} rows, far from its other values. "
      "Use --missing {2} if that means no value, or --missing none to keep it.",
      input.name, table.source, sentinel->code, sentinel->count);
  if (input.kind == Kind::target) throw InputError(message);
  notes.push_back(message);
}

}  // namespace

Scaler scaler_named(const std::string& name) {
  if (name == "standard") return Scaler::standard;
  if (name == "minmax") return Scaler::minmax;
  if (name == "robust") return Scaler::robust;
  refuse("The scaler must be standard, minmax or robust, not '{}'.", name);
}

InputColumn fit_column(const TrainingPart& training, ChosenColumn chosen, Limits limits, Scaler scaler,
                       std::vector<std::string>& notes) {
  const Table& table = training.table;
  const Column& column = table.columns[chosen.column];
  InputColumn input{.name = column.name, .kind = chosen.kind};
  if (chosen.kind == Kind::category) {
    input.vocabulary = fit_vocabulary(training, column, notes);
    return input;
  }
  input.limits = limits;
  const Series series = number_series(table, column, training.grid, input);
  check_for_sentinel(table, input, series, notes);
  const auto values = std::span(series.values).first(training.rows);
  std::vector<double> observed = observed_values(values);
  if (observed.empty()) {
    refuse(
        "{}: column '{}' has no values in the training part, which ends at {}. "
        "Leave it out, or check --split, --limits and --missing.",
        table.source, column.name, training.grid.timeline.text(training.rows - 1));
  }
  input.fill_profile = seasonal_means(values, training.grid.timeline, mean_of(observed));
  fit_scaler(std::move(observed), scaler, input);
  if (!std::isfinite(input.deviation)) {
    refuse("{}: column '{}' holds numbers too large to scale. Exclude them with --limits.", table.source,
           column.name);
  }
  return input;
}

}  // namespace tidegate::detail
