#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/cell_values.hpp>
#include <tidegate/datasets/detail/grid_values.hpp>
#include <tidegate/datasets/detail/messages.hpp>

#include <algorithm>
#include <unordered_map>

namespace tidegate::detail {
namespace {

using Form = InputColumn::Form;

double text_as_number(const Table& table, const Column& column, int row, Form form) {
  const std::string& text = column.texts[column.text_code(row)];
  const bool takes_booleans = form == Form::truth || column.type == Column::Type::boolean;
  if (const auto number = word_as_number(text, form, takes_booleans)) return *number;
  refuse("{0}, row {1}, column '{2}': '{3}' is {4}. Correct it, or mark it with --missing '{3}'.",
         table.source, table.lines[row], column.name, text, why_no_number(form));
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
    if (is_within(input.limits, value)) {
      add_to_mean(in_form(value, input.form), result.values[grid.row_of[row]], counts[grid.row_of[row]]);
    } else {
      ++result.outside_limits;
    }
  }
  return result;
}

std::string category_label(const Column& column, int row) {
  const int32_t code = column.text_code(row);
  if (code != Column::kNoText) return lower_case(without_full_stop(column.texts[code]));
  return std::isnan(column.number(row)) ? "" : fmt::to_string(column.number(row));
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
