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

std::vector<int32_t> sample(std::vector<int32_t> origins, size_t most) {
  if (origins.size() <= most) return origins;
  Random(0).shuffle(origins);
  origins.resize(most);
  std::ranges::sort(origins);
  return origins;
}

std::vector<float> as_values(const FloatRows& rows) { return {rows.data(), rows.data() + rows.size()}; }

/// The features [first, first + count) and their coefficients, [count, horizon].
struct Candidate {
  Index first, count;
  double penalty;
  Matrix coefficients;
};

/// One target's regression, with its sums over windows computed by the engine.
class Regression {
 public:
  Regression(const Model& model, const Ridge& ridge, Index target, const Tables& tables,
             const Windows& windows, kernels::BackendPtr backend)
      : backend_(std::move(backend)),
        train_(sample(windows.train, kMostTrainingWindows)),
        validation_(sample(windows.validation, kMostValidationWindows)),
        batches_(tables, model, kBlock, std::max(train_.size(), validation_.size())),
        layout_(ridge.layout()),
        horizon_(model.steps_ahead()),
        features_(ridge.features(batches_.window().history, target)),
        observed_(select(batches_.weights(horizon_), 2, target)),
        changes_(select(batches_.labels(horizon_), 2, target) -
                 last_value(batches_.window().history, target)) {}

  Candidate solve() const {
    // 1 for a window with any label, which leaves out the padding.
    const Tensor labelled = reshape(sum(observed_, 1), {-1, 1}), counts = labelled - relu(labelled + -1.0);
    const Matrix sums =
        features_times(concatenate({counts * features_, observed_ * changes_, counts * observed_}, 1));
    const Matrix gram = sums.leftCols(layout_.all), moments = sums.middleCols(layout_.all, horizon_);
    const auto factor = [&](const Candidate& c) {
      return Eigen::LLT<Matrix>(gram.block(c.first, c.first, c.count, c.count) +
                                c.penalty * Matrix::Identity(c.count, c.count));
    };

    // Repeating the last value is the first to beat.
    Candidate best{layout_.lags - 1, 1, 1e12, Matrix::Zero(1, horizon_)};
    double best_error = validation_errors({best})[0];
    for (std::vector<Candidate>& group : candidates()) {
      for (Candidate& c : group) c.coefficients = factor(c).solve(moments.middleRows(c.first, c.count));
      const std::vector<double> errors = validation_errors(group);
      for (size_t i = 0; i < group.size(); ++i) {
        if (errors[i] < best_error) std::tie(best_error, best) = std::pair(errors[i], group[i]);
      }
    }

    // So far a missing label counted as "no change". Each round replaces it by the fit's own value, which
    // converges to the solution that leaves it out, with one factorisation for all steps of the horizon.
    const double missing_share = 1 - sums.row(layout_.lags - 1).tail(horizon_).minCoeff();
    const auto cholesky = factor(best);
    for (double left = missing_share, round = 0; left > 1e-3 && round < 30; left *= missing_share, ++round) {
      const Matrix slope =
          features_times(observed_ * (changes_ - forecasts({best}))).middleRows(best.first, best.count);
      best.coefficients += cholesky.solve(slope - best.penalty * best.coefficients);
    }
    return best;
  }

 private:
  /// Grouped by the features that they read.
  std::vector<std::vector<Candidate>> candidates() const {
    std::vector<Index> ends{layout_.lags, layout_.calendar};
    if (layout_.all > layout_.calendar) ends.push_back(layout_.all);
    std::vector<std::vector<Candidate>> groups;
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
  Tensor forecasts(const std::vector<Candidate>& group) const {
    FloatRows stacked(std::ssize(group) * horizon_, group[0].count);
    for (Index i = 0; i < std::ssize(group); ++i) {
      stacked.middleRows(i * horizon_, horizon_) = group[i].coefficients.transpose().cast<float>();
    }
    return linear(slice(features_, 1, group[0].first, group[0].count),
                  constant({stacked.rows(), stacked.cols()}, as_values(stacked)));
  }

  std::vector<double> validation_errors(const std::vector<Candidate>& group) const {
    const Shape one{batches_.batch_size(), 1, horizon_},
        each{batches_.batch_size(), std::ssize(group), horizon_};
    const Tensor errors =
        reshape(observed_, one) * abs(reshape(forecasts(group), each) - reshape(changes_, one));
    return total(sum(sum(errors, 2), 0), validation_);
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
  std::vector<int32_t> train_, validation_;
  Batches batches_;
  Ridge::Layout layout_;
  Index horizon_;
  Tensor features_, observed_, changes_;
};

}  // namespace

int fit_ridge(const Model& model, const Tables& tables, const Windows& windows,
              const kernels::BackendPtr& backend) {
  const std::optional<Ridge>& ridge = model.ridge();
  if (!ridge) return 0;
  Index longest = 0;
  for (Index target = 0; target < model.schema().target_count(); ++target) {
    const Candidate best = Regression(model, *ridge, target, tables, windows, backend).solve();
    FloatRows weight = FloatRows::Zero(model.steps_ahead(), ridge->layout().all);
    weight.middleCols(best.first, best.count) = best.coefficients.transpose().cast<float>();
    ridge->weight(target).assign(as_values(weight));
    longest = std::max(longest, ridge->layout().lags - best.first);
  }
  return static_cast<int>(longest);
}

}  // namespace tidegate
