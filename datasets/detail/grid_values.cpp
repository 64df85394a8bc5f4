#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/grid_values.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/number_text.hpp>

#include <algorithm>
#include <numbers>
#include <unordered_map>

namespace tidegate::detail {
namespace {

using Form = InputColumn::Form;

constexpr std::string_view kCompassPoints[] = {"n", "nne", "ne", "ene", "e", "ese", "se", "sse",
                                               "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw"};

bool is_angle(Form form) { return form == Form::sine || form == Form::cosine; }

double text_as_number(const Table& table, const Column& column, int row, Form form) {
  const std::string& text = column.texts[column.text_code(row)];
  if (is_angle(form)) {
    const auto* point = std::ranges::find(kCompassPoints, lower_case(text));
    if (point != std::end(kCompassPoints)) return 22.5 * (point - std::begin(kCompassPoints));
    refuse(
        "{0}, row {1}, column '{2}': '{3}' is neither degrees nor a compass point. "
        "Correct it, or mark it with --missing '{3}'.",
        table.source, table.lines[row], column.name, text);
  }
  const bool takes_booleans = form == Form::truth || column.type == Column::Type::boolean;
  if (const auto truth = parse_boolean(text); truth && takes_booleans) return *truth;
  refuse(
      "{0}, row {1}, column '{2}': '{3}' is not a number like the column's others. "
      "Correct it, or mark it with --missing '{3}'.",
      table.source, table.lines[row], column.name, text);
}

double in_form(double value, Form form) {
  if (!is_angle(form)) return value;
  const double radians = value * std::numbers::pi / 180;
  return form == Form::sine ? std::sin(radians) : std::cos(radians);
}

std::vector<double> indicator_values(const Column& column, const Grid& grid, const InputColumn& input) {
  // The one entry of the vocabulary has slot 1, and any other label slot 0.
  std::vector<double> values = category_slots(column, grid, input);
  for (const int row : grid.row_of) {
    if (input.form == Form::mark && std::isnan(values[row])) values[row] = 0;
  }
  return values;
}

}  // namespace

GridValues number_values(const Table& table, const Column& column, const Grid& grid,
                         const InputColumn& input) {
  if (column.type == Column::Type::time) {
    refuse("{}: column '{}' holds times, not numbers. Choose another, or name the time with --time.",
           table.source, column.name);
  }
  if (input.form == Form::label || input.form == Form::mark) return {indicator_values(column, grid, input)};
  GridValues result{std::vector<double>(grid.rows, NAN)};
  std::vector<int32_t> counts(grid.rows);
  for (int row = 0; row < table.rows(); ++row) {
    const bool is_text = column.text_code(row) != Column::kNoText;
    const double value = is_text ? text_as_number(table, column, row, input.form) : column.number(row);
    if (std::isnan(value)) continue;
    if (value < input.limits.low || value > input.limits.high) {
      ++result.outside_limits;
      continue;
    }
    double& mean = result.values[grid.row_of[row]];
    const int count = ++counts[grid.row_of[row]];
    const double term = in_form(value, input.form);
    mean = count == 1 ? term : mean + (term - mean) / count;
  }
  return result;
}

std::string category_label(const Column& column, int row) {
  if (column.text_code(row) == Column::kNoText) {
    return std::isnan(column.number(row)) ? "" : fmt::format("{}", column.number(row));
  }
  std::string label = lower_case(column.texts[column.text_code(row)]);
  if (label.size() > 1 && label.ends_with('.')) label.pop_back();
  return label;
}

std::vector<double> category_slots(const Column& column, const Grid& grid, const InputColumn& input) {
  std::unordered_map<std::string, int> slots;
  for (int i = 0; i < std::ssize(input.vocabulary); ++i) slots[input.vocabulary[i]] = i + 1;
  std::vector<double> values(grid.rows, NAN);
  for (int row = 0; row < std::ssize(grid.row_of); ++row) {
    double& value = values[grid.row_of[row]];
    const std::string label = category_label(column, row);
    if (label.empty() || !std::isnan(value)) continue;
    const auto slot = slots.find(label);
    value = slot == slots.end() ? 0 : slot->second;
  }
  return values;
}

std::vector<double> observed_values(std::span<const double> values) {
  std::vector<double> observed(values.begin(), values.end());
  std::erase_if(observed, [](double value) { return std::isnan(value); });
  return observed;
}

}  // namespace tidegate::detail
