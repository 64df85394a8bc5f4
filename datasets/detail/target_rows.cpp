#include <tidegate/datasets/detail/grid_values.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/target_rows.hpp>

namespace tidegate::detail {

TargetRows::TargetRows(const Grid& grid)
    : grid_(&grid), observed_(grid.rows), rows_to_vary_(grid.series.size(), grid.rows) {}

void TargetRows::add_target(const Table& table, const Column& column, Limits limits) {
  if (column.numbers.empty() && column.type == Column::Type::text) {
    refuse("{}: column '{}' holds text such as '{}', but a target must hold numbers.", table.source,
           column.name, column.texts[0]);
  }
  const std::vector<double> values = number_values(table, column, *grid_, {.limits = limits}).values;
  for (size_t series = 0; series < grid_->series.size(); ++series) {
    const RowRange rows = grid_->series[series].rows;
    double first = NAN;
    for (int row = rows.begin; row < rows.end; ++row) {
      if (std::isnan(values[row])) continue;
      observed_[row] = true;
      if (std::isnan(first)) first = values[row];
      if (values[row] != first) rows_to_vary_[series] = std::min(rows_to_vary_[series], row + 1 - rows.begin);
    }
  }
}

int TargetRows::length(int series) const {
  RowRange rows = grid_->series[series].rows;
  while (rows.size() > 0 && !observed_[rows.end - 1]) --rows.end;
  return rows.size();
}

std::vector<int> TargetRows::lengths() const {
  std::vector<int> result(grid_->series.size());
  for (int series = 0; series < std::ssize(result); ++series) result[series] = length(series);
  return result;
}

int TargetRows::observed_among(int series, int rows) const {
  const auto first = observed_.begin() + grid_->series[series].rows.begin;
  return static_cast<int>(std::count(first, first + rows, true));
}

int TargetRows::rows_to_see(int series, int wanted) const {
  const int all = length(series);
  int rows = 0;
  for (int seen = 0; rows < all && seen < wanted; ++rows)
    seen += observed_[grid_->series[series].rows.begin + rows];
  return std::clamp(rows_to_vary_[series], rows, all);
}

}  // namespace tidegate::detail
