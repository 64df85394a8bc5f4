#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/column_choice.hpp>
#include <tidegate/datasets/detail/column_names.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/number_text.hpp>
#include <tidegate/datasets/detail/statistics.hpp>
#include <tidegate/datasets/detail/time_parts.hpp>

#include <map>

namespace tidegate::detail {
namespace {

using Kind = InputColumn::Kind;
using Form = InputColumn::Form;

constexpr size_t kMostCategories = 1000;
constexpr std::string_view kConstant = "constant in the training part";

/// A column's cells in the training part.
struct ColumnSample {
  ColumnSample(const TrainingPart& training, const Column& column) : rows(training.table_rows.size()) {
    std::vector<bool> seen(column.texts.size());
    for (const int row : training.table_rows) {
      if (const int32_t code = column.text_code(row); code != Column::kNoText) {
        if (text_cells++ == 0) first_text_line = training.table.lines[row];
        if (!seen[code]) distinct_texts.push_back(column.texts[code]);
        seen[code] = true;
      } else if (!std::isnan(column.number(row))) {
        numbers.push_back(column.number(row));
        series.push_back(training.grid.series_at(training.grid.row_of[row]));
        grid_rows.push_back(training.grid.row_of[row] - training.grid.series[series.back()].rows.begin);
      }
    }
  }

  bool is_text() const { return text_cells > numbers.size(); }

  Kind kind() const {
    const auto is_boolean = [](std::string_view text) { return parse_boolean(text).has_value(); };
    if (is_text()) return std::ranges::all_of(distinct_texts, is_boolean) ? Kind::boolean : Kind::category;
    return std::ranges::all_of(numbers, [](double x) { return x == 0 || x == 1; }) ? Kind::boolean
                                                                                   : Kind::number;
  }

  Form form() const { return kind() == Kind::boolean ? Form::truth : Form::value; }

  size_t rows;
  size_t text_cells = 0;
  int first_text_line = 0;
  std::vector<std::string_view> distinct_texts;
  std::vector<double> numbers;
  std::vector<int32_t> series;    ///< Of each number.
  std::vector<double> grid_rows;  ///< Of each number, from the start of its series.
};

/// Counts the file's rows, or rises in step with the time, as a decimal year does.
bool is_counter(const ColumnSample& sample) {
  const std::vector<double>& values = sample.numbers;
  const double row_mean = mean_of(sample.grid_rows);
  const double mean = mean_of(values);
  double covariance = 0;
  int net_unit_steps = 0;
  size_t steps = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    covariance += (values[i] - mean) * (sample.grid_rows[i] - row_mean) / values.size();
    if (i == 0) continue;
    const int unit_step = (values[i] == values[i - 1] + 1) - (values[i] == values[i - 1] - 1);
    net_unit_steps += unit_step;
    // A counter may start again with each series.
    steps += unit_step != 0 || sample.series[i] == sample.series[i - 1];
  }
  return values.size() >= 5 &&
         (std::abs(net_unit_steps) >= 0.99 * std::max(steps, values.size() / 2) ||
          std::abs(covariance) > 0.9999999 * deviation_of(values) * deviation_of(sample.grid_rows));
}

/// Equals the year, month, hour or the like, wherever it starts counting.
bool repeats_the_time(const ColumnSample& sample, const Grid& grid) {
  struct Part {
    int64_t (*of)(Time);
    int cycle;
  };
  constexpr int kNoCycle = 10'000;
  constexpr Part kParts[] = {
      {[](Time time) -> int64_t { return date_of(time).year; }, kNoCycle},
      {[](Time time) { return month_number(time) / 3; }, 4},
      {month_number, 12},
      {[](Time time) -> int64_t { return date_of(time).day; }, kNoCycle},
      {[](Time time) { return (time - midnight({date_of(time).year})) / kDay; }, kNoCycle},
      {[](Time time) -> int64_t { return weekday_of(time); }, 7},
      {[](Time time) { return time_of_day(time) / kHour; }, 24},
      {[](Time time) { return time_of_day(time) / kMinute; }, 60}};
  const auto [low, high] = std::ranges::minmax(sample.numbers);
  return std::ranges::any_of(kParts, [&, range = high - low](const Part& part) {
    const auto shift = [&](size_t i) {
      return sample.numbers[i] -
             part.of(grid.series[sample.series[i]].timeline.local_time(sample.grid_rows[i]));
    };
    bool matches = range < part.cycle;
    for (size_t i = 1; matches && i < sample.numbers.size(); ++i)
      matches = std::fmod(shift(i) - shift(0), part.cycle) == 0;
    return matches;
  });
}

/// Why a column is of no use as an input; empty if it is usable.
std::string_view flaw(const TrainingPart& training, const Column& column, const ColumnSample& sample) {
  const bool has_calendar = training.table.has_calendar;
  if (column.type == Column::Type::time) return "another date or time";
  if (sample.is_text()) {
    const size_t distinct = sample.distinct_texts.size();
    // One label among empty cells still marks its rows, as a holiday's name does.
    if (distinct == 1 && (sample.text_cells == sample.rows || sample.kind() == Kind::boolean))
      return kConstant;
    if (distinct > kMostCategories || (distinct > 1 && 2 * distinct > sample.text_cells))
      return "nearly unique text";
    return has_calendar && part_named(column.name) ? "part of the time" : "";
  }
  if (sample.numbers.empty()) return "empty in the training part";
  if (2 * sample.numbers.size() < sample.rows) return "mostly empty in the training part";
  if (deviation_of(sample.numbers) == 0) return kConstant;
  if (has_calendar && repeats_the_time(sample, training.grid)) return "part of the time";
  return is_counter(sample) ? "a counter" : "";
}

using std::ranges::contains;

/// The columns that the options name.
struct NamedColumns {
  NamedColumns(const Table& table, const DataOptions& options) {
    const ColumnNames names(table);
    if (!names.is_keyword(options.features, "none"))
      features = names.require_list(options.features, "--features");
    categories = names.require_list(options.categorical, "--categorical");
    angles = names.require_list(options.angles, "--angles");
    future = names.require_list(options.future, "--future");
    series = names.require_list(options.series, "--series");
  }

  /// Whether a flag other than --features says what kind of input the column is.
  bool has_role(int column) const {
    return contains(categories, column) || contains(angles, column) || contains(future, column);
  }

  std::vector<int> features;
  std::vector<int> categories;
  std::vector<int> angles;
  std::vector<int> future;
  std::vector<int> series;
};

void refuse_two_roles(const Table& table, const std::vector<int>& targets, const NamedColumns& named) {
  const auto refuse_both = [&](const std::vector<int>& columns, std::string_view role,
                               const std::vector<int>& others, std::string_view other_role) {
    const auto both = std::ranges::find_first_of(columns, others);
    if (both != columns.end())
      refuse("'{}' cannot be in both {} and {}.", table.columns[*both].name, role, other_role);
  };
  refuse_both(targets, "--target", named.categories, "--categorical");
  refuse_both(targets, "--target", named.angles, "--angles");
  refuse_both(targets, "--target", named.future, "--future");
  refuse_both(targets, "--target", named.series, "--series");
  refuse_both(named.categories, "--categorical", named.angles, "--angles");
}

Form future_form(const TrainingPart& training, int column, const NamedColumns& named) {
  if (contains(named.angles, column)) return Form::sine;
  const ColumnSample sample(training, training.table.columns[column]);
  return contains(named.categories, column) || sample.kind() == Kind::category ? Form::label : sample.form();
}

}  // namespace

std::vector<int> usable_number_columns(const TrainingPart& training, const DataOptions& options) {
  const Table& table = training.table;
  const NamedColumns named(table, options);
  std::vector<int> columns;
  for (int column = 0; column < std::ssize(table.columns); ++column) {
    if (contains(named.features, column) || contains(named.series, column) || named.has_role(column))
      continue;
    const ColumnSample sample(training, table.columns[column]);
    if (sample.kind() == Kind::number && flaw(training, table.columns[column], sample).empty())
      columns.push_back(column);
  }
  return columns;
}

std::vector<ChosenColumn> choose_columns(const TrainingPart& training, const std::vector<int>& targets,
                                         const DataOptions& options, std::vector<std::string>& notes) {
  const Table& table = training.table;
  const NamedColumns named(table, options);
  refuse_two_roles(table, targets, named);
  const bool is_automatic = options.features.empty();
  std::vector<int> features = named.features;
  for (int column = 0; is_automatic && column < std::ssize(table.columns); ++column) {
    const bool is_time = std::ranges::contains(table.options.time, table.columns[column].name);
    if (!is_time && !contains(named.series, column)) features.push_back(column);
  }

  std::vector<ChosenColumn> chosen;
  chosen.reserve(table.columns.size());
  for (const int column : targets) chosen.push_back({column, Kind::target});
  std::vector<ChosenColumn> text_features;
  std::map<std::string, std::vector<std::string>> left_out;
  for (const int column : features) {
    if (contains(targets, column) || named.has_role(column)) continue;
    const ColumnSample sample(training, table.columns[column]);
    std::string reason(is_automatic ? flaw(training, table.columns[column], sample) : "");
    if (is_automatic && reason.empty() && !sample.is_text() && sample.text_cells > 0) {
      reason =
          fmt::format("row {0} holds '{1}' among numbers; to use it, correct that or give --missing '{1}'",
                      sample.first_text_line, sample.distinct_texts[0]);
    }
    if (reason.empty()) {
      (sample.kind() == Kind::category ? text_features : chosen)
          .push_back({column, sample.kind(), sample.form()});
    } else {
      left_out[reason].push_back(table.columns[column].name);
    }
  }
  for (const int column : named.angles) {
    if (!contains(named.future, column)) chosen.push_back({column, Kind::number, Form::sine});
  }
  chosen.append_range(text_features);
  for (const int column : named.categories) {
    if (!contains(named.future, column)) chosen.push_back({column, Kind::category});
  }
  for (const int column : named.future)
    chosen.push_back({column, Kind::future, future_form(training, column, named)});

  for (const auto& [reason, columns] : left_out) {
    notes.push_back(fmt::format("Left out '{}': {}.", fmt::join(columns, "', '"), reason));
  }
  return chosen;
}

}  // namespace tidegate::detail
