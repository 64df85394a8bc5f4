#include <tidegate/datasets/detail/fitting.hpp>
#include <tidegate/datasets/detail/grid_values.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/scaling.hpp>
#include <tidegate/datasets/detail/sentinel.hpp>

#include <map>
#include <numeric>

namespace tidegate::detail {
namespace {

using Kind = InputColumn::Kind;
using Form = InputColumn::Form;

/// A longer profile would be mostly noise, and most of the model file.
constexpr int kLongestProfile = 2880;
/// More one-off categories than this are the nature of the column, not slips of the keyboard.
constexpr size_t kMostSlips = 3;
/// Each label of a known-future column is an input of its own.
constexpr size_t kMostFutureLabels = 100;

/// The mean at each position in the shortest season, if the training part covers that twice.
class SeasonalMeans {
 public:
  explicit SeasonalMeans(const TrainingPart& training) {
    const std::vector<int> seasons = training.grid.step.seasons();
    if (seasons.empty() || seasons[0] > kLongestProfile || 2 * seasons[0] > training.longest()) return;
    sums_.resize(seasons[0]);
    counts_.resize(seasons[0]);
  }

  void add(std::span<const double> values, const Timeline& timeline, Scale scale) {
    for (int row = 0; row < std::ssize(values); ++row) {
      if (std::isnan(values[row])) continue;
      const int position = timeline.season_position(row, static_cast<int>(sums_.size()));
      sums_[position] += (values[row] - scale.offset) / scale.scale;
      ++counts_[position];
    }
  }

  /// A position that was never observed gets the mean of all.
  std::vector<double> means() const {
    const double mean = std::accumulate(sums_.begin(), sums_.end(), 0.0) /
                        std::max(1, std::accumulate(counts_.begin(), counts_.end(), 0));
    std::vector<double> result(sums_.size());
    for (size_t i = 0; i < result.size(); ++i) result[i] = counts_[i] > 0 ? sums_[i] / counts_[i] : mean;
    return result;
  }

 private:
  std::vector<double> sums_{0};
  std::vector<int> counts_{0};
};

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
void check_for_sentinel(const Table& table, const InputColumn& input, const std::vector<double>& values,
                        std::vector<std::string>& notes) {
  const auto sentinel = find_sentinel(observed_values(values), table.options);
  if (!sentinel) return;
  const std::string message = fmt::format(
      "Column '{0}' of {1} holds {2} in {3} rows, far from its other values. "
      "Use --missing {2} if that means no value, or --missing none to keep it.",
      input.source, table.source, sentinel->code, sentinel->count);
  if (input.kind == Kind::target) throw InputError(message);
  notes.push_back(message);
}

void fit_overall_scale(const TrainingPart& training, const std::vector<double>& values, Scaler scaler,
                       InputColumn& input) {
  std::vector<double> observed;
  observed.reserve(training.table_rows.size());
  for (size_t i = 0; i < training.rows.size(); ++i) {
    std::ranges::copy_if(training.grid.series[i].of(values, training.rows[i]), std::back_inserter(observed),
                         [](double value) { return !std::isnan(value); });
  }
  if (observed.empty()) {
    const size_t longest = std::ranges::max_element(training.rows) - training.rows.begin();
    refuse(
        "{}: column '{}' has no values in the training part, which ends at {}. "
        "Leave it out, or check --split, --limits and --missing.",
        training.table.source, input.source,
        training.grid.series[longest].timeline.text(training.longest() - 1));
  }
  const Scale scale = fit_scale(std::move(observed), scaler, input);
  input.offset = scale.offset;
  input.scale = scale.scale;
  input.deviation = scale.deviation;
  input.never_negative = scale.never_negative;
}

void add_numbers(const TrainingPart& training, const Column& column, InputColumn input, Schema& schema,
                 std::vector<std::string>& notes) {
  const Scaler scaler = scaler_named(schema.scaler);
  const std::vector<double> values = number_values(training.table, column, training.grid, input).values;
  if (input.form == Form::value) check_for_sentinel(training.table, input, values, notes);
  fit_overall_scale(training, values, scaler, input);
  SeasonalMeans profile(training);
  for (size_t i = 0; i < training.rows.size(); ++i) {
    const Grid::Series& series = training.grid.series[i];
    const std::span own_values = series.of(values, training.rows[i]);
    if (schema.series.empty()) {
      profile.add(own_values, series.timeline, {});
    } else if (const auto scales = schema.series_scales.find(series.name);
               scales != schema.series_scales.end()) {
      try {
        scales->second.push_back(series_scale(own_values, scaler, input));
      } catch (const InputError& error) {
        refuse("Series '{}': {}", series.name, error.what());
      }
      profile.add(own_values, series.timeline, scales->second.back());
    }
  }
  input.fill_profile = profile.means();
  schema.columns.push_back(std::move(input));
}

/// One input for each label of a known-future column.
std::vector<InputColumn> indicators(const TrainingPart& training, const Column& column, InputColumn input,
                                    std::vector<std::string>& notes) {
  const std::vector<std::string> labels = fit_vocabulary(training, column, notes);
  if (labels.size() > kMostFutureLabels) {
    refuse(
        "{}: --future column '{}' has {} different labels, and at most {} are taken. Group them, or leave it "
        "out.",
        training.table.source, column.name, labels.size(), kMostFutureLabels);
  }
  // A column that is mostly empty, such as the names of holidays, marks the rows that are not.
  const auto empty = std::ranges::count_if(training.table_rows,
                                           [&](int row) { return category_label(column, row).empty(); });
  if (2 * empty > std::ssize(training.table_rows) || labels.size() == 1) input.form = Form::mark;
  std::vector<InputColumn> inputs(labels.size(), input);
  for (size_t i = 0; i < labels.size(); ++i) {
    inputs[i].name = fmt::format("{}={}", column.name, labels[i]);
    inputs[i].vocabulary = {labels[i]};
  }
  return inputs;
}

std::vector<InputColumn> sine_and_cosine(const InputColumn& input) {
  std::vector<InputColumn> inputs(2, input);
  inputs[0].name += "_sin";
  inputs[1].name += "_cos";
  inputs[1].form = Form::cosine;
  return inputs;
}

}  // namespace

void fit_column(const TrainingPart& training, ChosenColumn chosen, Limits limits, Schema& schema,
                std::vector<std::string>& notes) {
  const Column& column = training.table.columns[chosen.column];
  InputColumn input{.name = column.name, .kind = chosen.kind, .source = column.name, .form = chosen.form};
  if (chosen.kind == Kind::category) {
    input.vocabulary = fit_vocabulary(training, column, notes);
    schema.columns.push_back(std::move(input));
    for (auto& [name, scales] : schema.series_scales) scales.emplace_back();
    return;
  }
  input.limits = limits;
  std::vector<InputColumn> inputs{input};
  if (chosen.form == Form::label) inputs = indicators(training, column, input, notes);
  if (chosen.form == Form::sine) inputs = sine_and_cosine(input);
  for (InputColumn& each : inputs) add_numbers(training, column, std::move(each), schema, notes);
}

}  // namespace tidegate::detail
