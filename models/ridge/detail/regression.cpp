#include <tidegate/models/ridge/detail/regression.hpp>

#include <algorithm>
#include <array>

namespace tidegate::regression {
namespace {

/// More windows than these hardly change the solution.
constexpr size_t kMostWindows = 50000;
/// Memory grows with the square of the lags, and time with their cube.
constexpr Index kMostLags = 2048;
constexpr std::array kPenalties{1e-4, 1e-3, 1e-2, 1e-1, 1.0, 10.0};

/// Of a block's forecasts for the whole horizon.
template <class Forecasts>
double absolute_error(const Design::Block& block, const Forecasts& forecasts) {
  double total = 0;
  for (Index i = 0; i < forecasts.rows(); ++i)
    total += (forecasts.row(i) - block.changes().row(i)).cwiseAbs().dot(block.observed.row(i));
  return total;
}

}  // namespace

Regression::Regression(const Model& model, const Ridge& ridge, const Tables& tables,
                       const std::vector<int32_t>& origins, const kernels::BackendPtr& backend)
    : ridge_(ridge),
      has_one_target_(model.schema().target_count() == 1),
      design_(model, ridge, tables, backend),
      multiply_(backend),
      origins_(sample_origins(origins, kMostWindows)) {}

Matrix Regression::mean_products(Features features, Features columns) {
  // Narrow strips leave out most of the lower triangle.
  constexpr Index kStrip = 96;
  Matrix sums = Matrix::Zero(features.count(), columns.count());
  design_.for_each_block(labelled_, features, [&](const Design::Block& block) {
    for (Index first = columns.first; first < columns.end; first += kStrip) {
      const Index width = std::min(kStrip, columns.end - first),
                  rows = std::min(first + width, features.count());
      sums.block(0, first - columns.first, rows, width) +=
          multiply_(block.rows.leftCols(rows).transpose(), block.rows.middleCols(first, width))
              .cast<double>();
    }
  });
  sums /= static_cast<double>(origins_.size());
  return sums;
}

void Regression::sum_windows(Index target, Features features) {
  if (target == target_ && features.first >= summed_.first && features.end <= summed_.end) return;
  design_.set_target(target_ = target);
  if (std::vector<int32_t> labelled = design_.labelled(origins_); labelled != labelled_) {
    labelled_ = std::move(labelled);
    shared_gram_.resize(0, 0);
  }
  const Index shared = std::max<Index>(0, design_.shared() - features.first);
  if (shared > shared_gram_.rows()) {
    shared_factors_.clear();
    shared_gram_ = mean_products({features.first, design_.shared()}, {0, shared});
  }
  summed_ = features;
  sums_ = mean_products(features, {shared, features.count() + design_.horizon()});
}

const Matrix& Regression::shared_factor(Index first, double penalty) {
  const Index count = std::max<Index>(0, design_.shared() - first);
  if (has_one_target_) shared_factors_.clear();
  Matrix& factor = shared_factors_[{count, penalty}];
  if (factor.rows() < count) factor = factor_of(shared_gram_.bottomRightCorner(count, count), penalty);
  return factor;
}

Equations Regression::equations(Features features, double penalty) {
  std::vector<Index> left_out;
  for (Index feature = features.first; feature < features.end; ++feature) {
    if (design_.places()[feature] < 0) left_out.push_back(feature - features.first);
  }
  const Index own = std::max(features.first, design_.shared()),
              summed_own = std::max(summed_.first, design_.shared());
  return {shared_factor(features.first, penalty),
          sums_.block(features.first - summed_.first, own - summed_own, features.count(), features.end - own),
          left_out, penalty};
}

Matrix Regression::moments(Features features) const {
  return sums_.rightCols(design_.horizon()).middleRows(features.first - summed_.first, features.count());
}

Matrix Regression::absolute_errors(Features widest, const std::vector<Index>& counts,
                                   const std::vector<int32_t>& origins) {
  const Index horizon = design_.horizon(), penalties = kPenalties.size(), lookbacks = std::ssize(counts);
  std::vector<FloatRows> by_lookback(lookbacks);
  for (Index i = 0; i < lookbacks; ++i) by_lookback[i].resize(counts[i], penalties * horizon);
  for (Index p = 0; p < penalties; ++p) {
    const Matrix solutions = equations(widest, kPenalties[p]).solve(moments(widest), counts);
    for (Index i = 0; i < lookbacks; ++i) {
      by_lookback[i].middleCols(p * horizon, horizon) =
          solutions.block(0, i * horizon, counts[i], horizon).cast<float>();
    }
  }
  Matrix errors = Matrix::Zero(penalties, lookbacks);
  design_.for_each_block(origins, widest, [&](const Design::Block& block) {
    for (Index i = 0; i < lookbacks; ++i) {
      const auto forecasts = multiply_(block.rows.leftCols(counts[i]), by_lookback[i]);
      for (Index p = 0; p < penalties; ++p)
        errors(p, i) += absolute_error(block, forecasts.middleCols(p * horizon, horizon));
    }
  });
  return errors;
}

Ridge::Recipe Regression::choose(Index target, const std::vector<int32_t>& validation) {
  const Ridge::Layout layout = ridge_.layout();
  std::vector<Index> lookbacks{std::min(layout.lags, kMostLags)};
  while (lookbacks.back() > 2 * Ridge::kRecentSteps) lookbacks.push_back((lookbacks.back() + 1) / 2);
  // The target's window alone, then with its level and the calendar, then with the other inputs.
  const Index window = design_.shared() + 1;
  std::vector<Index> starts{window, window - (layout.calendar - layout.lags)};
  if (layout.all > layout.calendar) starts.push_back(0);
  sum_windows(target, design_.features({starts.back(), lookbacks[0]}));

  // Repeating the last value is the first to beat.
  Ridge::Recipe best{window, 0};
  double least = 0;
  design_.for_each_block(validation, design_.features({window, 1}), [&](const Design::Block& block) {
    least += absolute_error(block, FloatRows::Zero(block.observed.rows(), block.observed.cols()));
  });
  for (const Index start : starts) {
    std::vector<Index> counts(lookbacks.size());
    for (size_t i = 0; i < counts.size(); ++i) counts[i] = design_.features({start, lookbacks[i]}).count();
    const Matrix errors = absolute_errors(design_.features({start, lookbacks[0]}), counts, validation);
    for (Index i = 0; i < errors.cols(); ++i) {
      for (Index p = 0; p < errors.rows(); ++p) {
        if (errors(p, i) < least)
          std::tie(least, best) = std::pair(errors(p, i), Ridge::Recipe{start, lookbacks[i], kPenalties[p]});
      }
    }
  }
  return best;
}

/// At first a missing label counts as "no change". Each round replaces it by the fit's own value, which
/// converges to the solution that leaves it out, with one factorisation for all steps of the horizon.
Matrix Regression::coefficients(Features features, const Equations& factored, double penalty) {
  constexpr int kMostRounds = 30;
  const Index count = features.count();
  const Index fewest = design_.fewest_labels(labelled_);
  const double windows = static_cast<double>(origins_.size()),
               missing_share = fewest < std::ssize(labelled_) ? 1 - static_cast<double>(fewest) / windows : 0;
  Matrix solution = factored.solve(moments(features), {count});
  for (int round = 1; round <= kMostRounds && std::pow(missing_share, round) > 1e-3; ++round) {
    const FloatRows weights = solution.cast<float>();
    Matrix slope = Matrix::Zero(count, design_.horizon());
    design_.for_each_block(labelled_, features, [&](const Design::Block& block) {
      const auto inputs = block.rows.leftCols(count);
      const FloatRows residuals = block.observed.cwiseProduct(block.changes() - multiply_(inputs, weights));
      slope += multiply_(residuals.transpose(), inputs).cast<double>().transpose();
    });
    solution += factored.solve(slope / windows - penalty * solution, {count});
  }
  return solution;
}

void Regression::solve(Index target, const Ridge::Recipe& recipe) {
  constexpr double kHopeless = 1e12;
  const Features features = design_.features(recipe);
  const Index width = ridge_.layout().all;
  std::vector<float> weight(design_.horizon() * width);
  // NOLINTNEXTLINE(bugprone-float-loop-counter): the number of turns need not be exact
  for (double penalty = recipe.penalty; recipe.lookback > 0 && penalty < kHopeless; penalty *= 10) {
    sum_windows(target, features);
    const Equations factored = equations(features, penalty);
    if (!factored.is_sound()) continue;
    const Matrix solution = coefficients(features, factored, penalty);
    for (Index step = 0; step < solution.cols(); ++step) {
      for (Index i = 0; i < solution.rows(); ++i) {
        if (const Index place = design_.places()[features.first + i]; place >= 0)
          weight[step * width + place] = static_cast<float>(solution(i, step));
      }
    }
    break;
  }
  ridge_.weight(target).assign(std::move(weight));
}

}  // namespace tidegate::regression
