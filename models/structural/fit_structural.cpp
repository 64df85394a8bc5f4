#include <tidegate/models/structural/fit_structural.hpp>

#include <algorithm>
#include <map>

#include <tidegate/models/structural/detail/process.hpp>
#include <tidegate/models/training/target_column.hpp>

namespace tidegate {
namespace {

using structural::Matrix;
using structural::Process;

constexpr int kProcesses = 512;
/// The evidence is the latest rows of each target and series, in stretches that are taken as independent.
constexpr int kStretchRows = 145, kStretchesEach = 12;
/// The work of judging one process on all stretches.
constexpr size_t kMostProducts = 1'500'000;

struct Stretch {
  Index target;
  RowRange rows;
};

double missing_share(const Dataset& data, Stretch stretch) {
  double missing = 0;
  for (int row = stretch.rows.begin; row < stretch.rows.end; ++row)
    missing += std::isnan(data.observed[row * data.schema.target_count() + stretch.target]) ? 1 : 0;
  return missing / stretch.rows.size();
}

std::vector<Stretch> latest_stretches(const Dataset& data, const std::vector<int32_t>& origins,
                                      double most_missing) {
  std::vector<int> ends(data.series.size());
  for (const int32_t origin : origins) {
    int& end = ends[&data.series_of(origin) - data.series.data()];
    end = std::max(end, origin + data.gap + data.horizon + 1);
  }
  const Index targets = data.schema.target_count();
  std::vector<Stretch> stretches;
  for (size_t series = 0; series < ends.size(); ++series) {
    for (Index target = 0; target < targets; ++target) {
      int first = data.series[series].rows.begin, left = kStretchesEach;
      while (first < ends[series] && std::isnan(data.observed[first * targets + target])) ++first;
      for (int end = ends[series]; end > first + 2 && left > 0; end -= kStretchRows) {
        const Stretch stretch{target, {std::max(first, end - kStretchRows), end}};
        if (missing_share(data, stretch) > most_missing) continue;
        stretches.push_back(stretch);
        --left;
      }
    }
  }
  return stretches;
}

/// The changes of a sample of the stretches, one to a column.
class Evidence {
 public:
  Evidence(const Model& model, const Tables& tables, std::vector<Stretch> stretches,
           const kernels::BackendPtr& backend) {
    size_t longest = 1;
    for (const Stretch& stretch : stretches) longest = std::max<size_t>(longest, stretch.rows.size() - 1);
    Random(0).shuffle(stretches);
    stretches.resize(std::min(stretches.size(), kMostProducts / (longest * longest)));
    std::ranges::stable_sort(stretches, {}, &Stretch::target);
    changes_ = Matrix::Zero(longest, std::ssize(stretches));
    std::vector<float> plain, values;
    for (Index i = 0; i < changes_.cols(); ++i) {
      const auto [target, rows] = stretches[i];
      if (i == 0 || target != stretches[i - 1].target) {
        plain = column_of(tables.labels, target);
        values = target_column(tables.labels, model, target, backend);
      }
      counts_.push_back(rows.size() - 1);
      for (int row = rows.begin + 1; row < rows.end; ++row) {
        const double change = changes_(row - rows.begin - 1, i) = values[row] - values[row - 1];
        if (const double before = plain[row] - plain[row - 1]; change * before > 0)
          log_stretching_ += std::log(change / before);
      }
    }
  }

  /// Up to a constant, with each stretch at the scale that suits it best.
  double log_likelihood(const Process& process, const Matrix& parts) const {
    const Matrix upper = process.factor(parts, changes_.rows());
    Matrix surprises = changes_;
    regression::substitute_forward(upper, surprises);
    const Eigen::ArrayXd log_deviations = upper.diagonal().array().log();
    double total = log_stretching_;
    for (Index i = 0; i < surprises.cols(); ++i) {
      const double squares = surprises.col(i).head(counts_[i]).squaredNorm();
      if (squares > 0) total -= 0.5 * counts_[i] * std::log(squares) + log_deviations.head(counts_[i]).sum();
    }
    return total;
  }

 private:
  Matrix changes_;
  std::vector<Index> counts_;
  /// The transform's Jacobian.
  double log_stretching_ = 0;
};

}  // namespace

double fit_structural(const Model& model, const Tables& tables, const std::vector<int32_t>& origins,
                      const kernels::BackendPtr& backend) {
  const std::optional<Structural>& fitted = model.structural();
  if (!fitted) return 0;
  const Index horizon = fitted->weight().size(0), count = fitted->weight().size(1),
              gap = model.settings().gap;
  const Matrix parts = structural::part_covariances(std::max<Index>(kStretchRows, count + gap + horizon),
                                                    model.settings().season);
  // A missing value passes for a calm step, so stretches with many are a last resort.
  std::vector<Stretch> stretches = latest_stretches(*tables.data, origins, 0.2);
  if (stretches.empty()) stretches = latest_stretches(*tables.data, origins, 0.9);
  const Evidence evidence(model, tables, std::move(stretches), backend);

  Random random(0);
  std::multimap<double, Process, std::greater<>> likeliest;
  for (int i = 0; i < kProcesses; ++i) {
    const Process process(random);
    likeliest.emplace(evidence.log_likelihood(process, parts), process);
  }
  constexpr double kSlightShare = 0.005;
  Matrix weights = Matrix::Zero(count, horizon);
  double total = 0;
  for (const auto& [log_likelihood, process] : likeliest) {
    const double share = std::exp(log_likelihood - likeliest.begin()->first);
    if (share < kSlightShare * total) break;
    weights += share * process.forecast_weights(parts, count, gap, horizon);
    total += share;
  }
  const Matrix by_step = weights.transpose() / total;
  fitted->weight().assign({by_step.data(), by_step.data() + by_step.size()});
  return likeliest.begin()->first + std::log(total);
}

}  // namespace tidegate
