#include <tidegate/datasets/detail/column_names.hpp>
#include <tidegate/datasets/detail/future_leak.hpp>
#include <tidegate/datasets/detail/grid_values.hpp>
#include <tidegate/datasets/detail/messages.hpp>

#include <Eigen/Cholesky>

namespace tidegate::detail {
namespace {

using Kind = InputColumn::Kind;

constexpr size_t kMostComparedRows = 20'000;
/// The share of a target's variance that a rounded copy leaves unexplained, and no real forecast does.
constexpr double kLeakResidual = 1e-4;
/// A standardised coefficient below this plays no part.
constexpr double kSmallestWeight = 0.01;

/// Grid rows of the training part, in order, and thinned out if there are many.
std::vector<int> sample_rows(const TrainingPart& training) {
  const size_t stride = training.table_rows.size() / kMostComparedRows + 1;
  std::vector<int> rows;
  for (size_t i = 0; i < training.table_rows.size(); i += stride)
    rows.push_back(training.grid.row_of[training.table_rows[i]]);
  std::ranges::sort(rows);
  return rows;
}

Eigen::VectorXd values_at(const TrainingPart& training, const InputColumn& input,
                          const std::vector<int>& rows) {
  const Column& column =
      training.table.columns[ColumnNames(training.table).require(input.source, "--future")];
  const std::vector<double> values = number_values(training.table, column, training.grid, input).values;
  Eigen::VectorXd picked(rows.size());
  for (Eigen::Index i = 0; i < picked.size(); ++i) picked[i] = values[rows[i]];
  return picked;
}

/// The rows without a missing value, less the mean of their series: levels that differ between series explain
/// nothing about what one of them does next.
struct CentredRows {
  CentredRows(const Eigen::MatrixXd& all, const std::vector<int>& rows, const Grid& grid)
      : values(Eigen::MatrixXd::Zero(all.rows(), all.cols())) {
    Eigen::Index first = 0;
    Eigen::Index end = 0;
    for (Eigen::Index i = 0; i < all.rows(); ++i) {
      if (!all.row(i).hasNaN()) values.row(end++) = all.row(i);
      const bool ends_series = i + 1 == all.rows() || grid.series_at(rows[i + 1]) != grid.series_at(rows[i]);
      if (!ends_series || end == first) continue;
      for (Eigen::Index column = 0; column < all.cols(); ++column) {
        auto own = values.col(column).segment(first, end - first).array();
        // Taking one of the values off first leaves a constant at exactly zero.
        own -= double{own[0]};
        own -= own.mean();
      }
      freedom += end - first - 1;
      first = end;
    }
  }

  Eigen::MatrixXd values;
  Eigen::Index freedom = 0;
};

/// The standardised coefficients with which the other columns give the last one; empty if they do not.
Eigen::VectorXd reproducing_weights(CentredRows rows) {
  const Eigen::Index inputs = rows.values.cols() - 1;
  // A few rows can be fitted by anything.
  if (rows.freedom < 2 * inputs + 4 || rows.values.col(inputs).isZero(0)) return {};
  for (Eigen::Index column = 0; column <= inputs; ++column) rows.values.col(column).normalize();
  const Eigen::MatrixXd products = rows.values.transpose() * rows.values;
  Eigen::MatrixXd gram = products.topLeftCorner(inputs, inputs);
  // The labels of one column add up to a constant.
  gram.diagonal().array() += 1e-9;
  const Eigen::VectorXd with_target = products.col(inputs).head(inputs);
  const Eigen::VectorXd weights = gram.ldlt().solve(with_target);
  return 1 - weights.dot(with_target) < kLeakResidual ? weights : Eigen::VectorXd();
}

}  // namespace

void refuse_future_leak(const TrainingPart& training, const Schema& schema) {
  const int count = schema.count(Kind::future);
  if (count == 0) return;
  const auto future = std::ranges::find(schema.columns, Kind::future, &InputColumn::kind);
  const std::vector<int> rows = sample_rows(training);
  Eigen::MatrixXd values(rows.size(), count + 1);
  for (int i = 0; i < count; ++i) values.col(i) = values_at(training, future[i], rows);

  // A patchy column takes rows from the others, so each is tried alone too.
  std::vector<RowRange> candidates;
  candidates.reserve(count + 1);
  for (int i = 0; i < count; ++i) candidates.push_back({i, i + 1});
  if (count > 1) candidates.push_back({0, count});
  for (const InputColumn& target : std::span(schema.columns).first(schema.target_count())) {
    values.col(count) = values_at(training, target, rows);
    for (const RowRange columns : candidates) {
      Eigen::MatrixXd tried(values.rows(), columns.size() + 1);
      tried << values.middleCols(columns.begin, columns.size()), values.col(count);
      const Eigen::VectorXd weights = reproducing_weights({tried, rows, training.grid});
      std::vector<std::string> names;
      for (Eigen::Index i = 0; i < weights.size(); ++i) {
        const std::string& name = future[columns.begin + i].source;
        if (std::abs(weights[i]) > kSmallestWeight && (names.empty() || names.back() != name))
          names.push_back(name);
      }
      if (names.empty()) continue;
      refuse(
          "{}: the target '{}' follows exactly from '{}', so --future would leak the answer. Use --features "
          "for what is only known afterwards.",
          training.table.source, target.name, fmt::join(names, "' and '"));
    }
  }
}

}  // namespace tidegate::detail
