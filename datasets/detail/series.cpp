#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/number_text.hpp>
#include <tidegate/datasets/detail/series.hpp>

#include <algorithm>
#include <unordered_map>

namespace tidegate::detail {
namespace {

double text_as_number(const Table& table, const Column& column, int row, bool takes_booleans) {
  const std::string& text = column.texts[column.text_code(row)];
  if (const auto truth = parse_boolean(text); truth && takes_booleans) return *truth;
  refuse(
      "{0}, row {1}, column '{2}': '{3}' is not a number like the column's others. "
      "Correct it, or mark it with --missing '{3}'.",
      table.source, table.lines[row], column.name, text);
}

}  // namespace

Series number_series(const Table& table, const Column& column, const Grid& grid, const InputColumn& input) {
  if (column.type == Column::Type::time) {
    refuse("{}: column '{}' holds times, not numbers. Choose another, or name the time with --time.",
           table.source, column.name);
  }
  const bool takes_booleans =
      input.kind == InputColumn::Kind::boolean || column.type == Column::Type::boolean;
  Series series{std::vector<double>(grid.rows, NAN)};
  std::vector<int32_t> counts(grid.rows);
  for (int row = 0; row < table.rows(); ++row) {
    const bool is_text = column.text_code(row) != Column::kNoText;
    const double value = is_text ? text_as_number(table, column, row, takes_booleans) : column.number(row);
    if (std::isnan(value)) continue;
    if (value < input.limits.low || value > input.limits.high) {
      ++series.outside_limits;
      continue;
    }
    double& mean = series.values[grid.row_of[row]];
    const int count = ++counts[grid.row_of[row]];
    mean = count == 1 ? value : mean + (value - mean) / count;
  }
  return series;
}

std::string category_label(const Column& column, int row) {
  if (column.text_code(row) == Column::kNoText) {
    return std::isnan(column.number(row)) ? "" : fmt::format("{}", column.number(row));
  }
  std::string label = lower_case(column.texts[column.text_code(row)]);
  if (label.size() > 1 && label.ends_with('.')) label.pop_back();
  return label;
}

std::vector<double> category_series(const Column& column, const Grid& grid, const InputColumn& input) {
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
