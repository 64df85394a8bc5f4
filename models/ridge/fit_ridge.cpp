#include <tidegate/models/ridge/fit_ridge.hpp>

#include <Eigen/Cholesky>
#include <algorithm>

namespace tidegate {
namespace {

using Matrix = Eigen::MatrixXd;
using FloatRows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Products over a block of windows are taken in float, and added up in double.
constexpr Index kBlock = 512;
/// More windows than these hardly change the solution, or the choice among solutions.
constexpr size_t kMostTrainingWindows = 50000, kMostValidationWindows = 4000;
constexpr double kPenalties[] = {1e-4, 1e-3, 1e-2, 1e-1, 1, 10};

std::vector<float> as_values(const FloatRows& rows) { return {rows.data(), rows.data() + rows.size()}; }

/// The features [first, first + count) and their coefficients, [count, horizon].
struct Solution {
  Index first, count;
  double penalty;
  Matrix coefficients;
};

/// One target's regression, with its sums over windows computed by the engine.
class Regression {
 public:
  Regression(const Model& model, const Ridge& ridge, Index target, const Tables& tables,
             const std::vector<int32_t>& origins, kernels::BackendPtr backend)
      : backend_(std::move(backend)),
        train_(sample_origins(origins, kMostTrainingWindows)),
        batches_(tables, model, kBlock, kMostTrainingWindows),
        layout_(ridge.layout()),
        horizon_(model.steps_ahead().count),
        targets_(
            model.transform().apply(slice(batches_.window().history, 2, 0, model.schema().target_count()))),
        features_(ridge.features(targets_, batches_.window().history,
                                 batches_.window().future_at(model.steps_ahead()), target)),
        observed_(select(batches_.weights(model.steps_ahead()), 2, target)),
        changes_(select(model.transform().apply(batches_.labels(model.steps_ahead())), 2, target) -
                 last_value(targets_, target)) {
    // 1 for a window with any label, which leaves out the padding.
    const Tensor labelled = reshape(sum(observed_, 1), {-1, 1}), counts = labelled - relu(labelled + -1.0);
    const Matrix sums = features_times(concatenate({counts * features_, observed_ * changes_, observed_}, 1));
    gram_ = sums.leftCols(layout_.all);
    moments_ = sums.middleCols(layout_.all, horizon_);
    missing_share_ = 1 - sums.row(layout_.lags - 1).tail(horizon_).minCoeff();
  }

  Solution choose(const std::vector<int32_t>& validation_origins) const {
    const std::vector<int32_t> origins = sample_origins(validation_origins, kMostValidationWindows);
    // Repeating the last value is the first to beat.
    Solution best{layout_.lags - 1, 1, 1e12, Matrix::Zero(1, horizon_)};
    double best_error = absolute_errors({best}, origins)[0];
    for (std::vector<Solution>& group : candidates()) {
      for (Solution& c : group) c.coefficients = factor(c).solve(moments_.middleRows(c.first, c.count));
      const std::vector<double> errors = absolute_errors(group, origins);
      for (size_t i = 0; i < group.size(); ++i) {
        if (errors[i] < best_error) std::tie(best_error, best) = std::pair(errors[i], group[i]);
      }
    }
    return best;
  }

  /// At first a missing label counts as "no change". Each round replaces it by the fit's own value, which
  /// converges to the solution that leaves it out, with one factorisation for all steps of the horizon.
  void solve(Solution& c) const {
    constexpr int kMostRounds = 30;
    const auto cholesky = factor(c);
    c.coefficients = cholesky.solve(moments_.middleRows(c.first, c.count));
    for (int round = 1; round <= kMostRounds && std::pow(missing_share_, round) > 1e-3; ++round) {
      const Matrix slope =
          features_times(observed_ * (changes_ - forecasts({c}))).middleRows(c.first, c.count);
      c.coefficients += cholesky.solve(slope - c.penalty * c.coefficients);
    }
  }

 private:
  Eigen::LLT<Matrix> factor(const Solution& c) const {
    return Eigen::LLT<Matrix>(gram_.block(c.first, c.first, c.count, c.count) +
                              c.penalty * Matrix::Identity(c.count, c.count));
  }

  /// Grouped by the features that they read.
  std::vector<std::vector<Solution>> candidates() const {
    std::vector<Index> ends{layout_.lags, layout_.calendar};
    if (layout_.all > layout_.calendar) ends.push_back(layout_.all);
    std::vector<std::vector<Solution>> groups;
    for (Index lookback = layout_.lags;; lookback = (lookback + 1) / 2) {
      for (const Index end : ends) {
        const Index first = layout_.lags - lookback;
        groups.emplace_back();
        for (const double penalty : kPenalties) groups.back().push_back({first, end - first, penalty});
      }
      if (lookback <= Ridge::kRecentSteps * 2) return groups;
    }
  }

  /// [batch, candidates * horizon], for candidates that read the same features.
  Tensor forecasts(const std::vector<Solution>& group) const {
    FloatRows stacked(std::ssize(group) * horizon_, group[0].count);
    for (Index i = 0; i < std::ssize(group); ++i) {
      stacked.middleRows(i * horizon_, horizon_) = group[i].coefficients.transpose().cast<float>();
    }
    return linear(slice(features_, 1, group[0].first, group[0].count),
                  constant({stacked.rows(), stacked.cols()}, as_values(stacked)));
  }

  std::vector<double> absolute_errors(const std::vector<Solution>& group,
                                      const std::vector<int32_t>& origins) const {
    const Shape one{batches_.batch_size(), 1, horizon_},
        each{batches_.batch_size(), std::ssize(group), horizon_};
    const Tensor errors =
        reshape(observed_, one) * abs(reshape(forecasts(group), each) - reshape(changes_, one));
    return total(sum(sum(errors, 2), 0), origins);
  }

  /// The mean over training windows of featuresᵀ columns.
  Matrix features_times(const Tensor& columns) const {
    const std::vector<double> sums =
        total(linear(transpose(columns, 0, 1), transpose(features_, 0, 1)), train_);
    return Eigen::Map<const Matrix>(sums.data(), layout_.all, columns.size(1)) /
           static_cast<double>(train_.size());
  }

  std::vector<double> total(const Tensor& per_block, const std::vector<int32_t>& origins) const {
    Program program(place({}, backend_), {.outputs = {per_block}});
    std::vector<double> sums(per_block.count());
    std::vector<float> block(sums.size());
    for (Index runs = batches_.start(program, origins); runs > 0; --runs) {
      program.run();
      program.read(per_block, block);
      std::ranges::transform(sums, block, sums.begin(), std::plus());
    }
    return sums;
  }

  kernels::BackendPtr backend_;
  std::vector<int32_t> train_;
  Batches batches_;
  Ridge::Layout layout_;
  Index horizon_;
  Tensor targets_, features_, observed_, changes_;
  Matrix gram_, moments_;
  double missing_share_;
};

}  // namespace

int fit_ridge(const Model& model, const Tables& tables, const Windows& windows,
              const kernels::BackendPtr& backend, const std::vector<int32_t>& final_origins) {
  const std::optional<Ridge>& ridge = model.ridge();
  if (!ridge) return 0;
  Index longest = 0;
  for (Index target = 0; target < model.schema().target_count(); ++target) {
    const Regression regression(model, *ridge, target, tables, windows.train, backend);
    Solution best = regression.choose(windows.validation);
    final_origins.empty() ? regression.solve(best)
                          : Regression(model, *ridge, target, tables, final_origins, backend).solve(best);
    FloatRows weight = FloatRows::Zero(model.steps_ahead().count, ridge->layout().all);
    weight.middleCols(best.first, best.count) = best.coefficients.transpose().cast<float>();
    ridge->weight(target).assign(as_values(weight));
    longest = std::max(longest, ridge->layout().lags - best.first);
  }
  return static_cast<int>(longest);
}

}  // namespace tidegate
