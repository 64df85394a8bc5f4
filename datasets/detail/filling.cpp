#include <tidegate/datasets/dataset.hpp>
#include <tidegate/datasets/detail/filling.hpp>
#include <tidegate/datasets/detail/grid_values.hpp>
#include <tidegate/datasets/detail/statistics.hpp>

namespace tidegate::detail {
namespace {

constexpr int kSpikeWindow = 24;
constexpr double kSpikeScore = 4;
/// Makes the median absolute deviation of normal values their standard deviation.
constexpr double kMadToDeviation = 1.4826;

bool stands_out(double value, std::vector<double> before, double rounding) {
  if (2 * before.size() < kSpikeWindow) return false;
  const double median = quantile_of(before, 0.5);
  for (double& each : before) each = std::abs(each - median);
  const double mad = quantile_of(before, 0.5);
  return mad > rounding && std::abs(value - median) > kSpikeScore * kMadToDeviation * mad;
}

}  // namespace

std::vector<RowRange> find_gaps(const std::vector<double>& values) {
  std::vector<RowRange> gaps;
  for (int row = 0; row < std::ssize(values); ++row) {
    if (!std::isnan(values[row])) continue;
    if (gaps.empty() || gaps.back().end != row) gaps.push_back({row, row});
    ++gaps.back().end;
  }
  return gaps;
}

void fill_gap(RowRange gap, const Usual& usual, std::vector<double>& values) {
  const bool interpolates = gap.size() <= kTailSteps && gap.begin > 0 && gap.end < std::ssize(values);
  for (int row = gap.begin; row < gap.end; ++row) {
    values[row] = interpolates ? std::lerp(values[gap.begin - 1], values[gap.end],
                                           (row - gap.begin + 1.0) / (gap.size() + 1))
                               : usual(row);
  }
}

void fill_gap_from_the_past(RowRange gap, const Usual& usual, std::vector<double>& values) {
  for (int row = gap.begin; row < gap.end; ++row)
    values[row] = gap.begin > 0 && row - gap.begin < kTailSteps ? values[gap.begin - 1] : usual(row);
}

int remove_spikes(const Usual& usual, std::vector<double>& values) {
  std::vector<double> residuals(values.size());
  int spikes = 0;
  for (int row = 0; row < std::ssize(values); ++row) {
    residuals[row] = values[row] - usual(row);
    const auto before = std::span(residuals).first(row).last(std::min(row, kSpikeWindow));
    // Taking the profile off leaves rounding errors where the deviation is really zero.
    if (std::isnan(values[row]) ||
        !stands_out(residuals[row], observed_values(before), 1e-12 * std::abs(values[row])))
      continue;
    values[row] = NAN;
    ++spikes;
  }
  return spikes;
}

}  // namespace tidegate::detail
