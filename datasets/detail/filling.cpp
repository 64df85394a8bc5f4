#include <tidegate/datasets/dataset.hpp>
#include <tidegate/datasets/detail/filling.hpp>
#include <tidegate/datasets/detail/statistics.hpp>

#include <array>

namespace tidegate::detail {
namespace {

constexpr double kSpikeScore = 4;
/// Makes the median absolute deviation of normal values their standard deviation.
constexpr double kMadToDeviation = 1.4826;

bool stands_out(double value, std::array<double, kSpikeWindow> recent, double rounding) {
  const std::span before(recent.begin(),
                         std::ranges::remove_if(recent, [](double x) { return std::isnan(x); }).begin());
  if (2 * before.size() < kSpikeWindow) return false;
  const double median = quantile_of(before, 0.5);
  for (double& each : before) each = std::abs(each - median);
  const double mad = quantile_of(before, 0.5);
  return mad > rounding && std::abs(value - median) > kSpikeScore * kMadToDeviation * mad;
}

}  // namespace

double usual_value(const Schema& schema, int column, const Scale& scale, const Timeline& timeline, int row) {
  const std::vector<double>& profile = schema.columns[column].fill_profile;
  const double usual = profile[timeline.season_position(row, static_cast<int>(profile.size()))];
  return schema.series.empty() ? usual : usual * scale.scale + scale.offset;
}

void fill_gap(RowRange gap, const InputColumn& input, const Usual& usual, std::span<double> values) {
  const bool is_known_ahead = input.kind == InputColumn::Kind::future;
  const bool is_short = gap.size() <= kTailSteps && gap.begin > 0 && gap.end < std::ssize(values);
  for (int row = gap.begin; row < gap.end; ++row) {
    if (is_known_ahead && row < undecided_rows(gap).end) {
      values[row] = values[gap.begin - 1];
    } else if (is_short) {
      values[row] =
          std::lerp(values[gap.begin - 1], values[gap.end], (row - gap.begin + 1.0) / (gap.size() + 1));
    } else {
      values[row] = usual(row);
    }
  }
}

RowRange undecided_rows(RowRange gap) {
  // A gap at the very start has no past to carry, and its seasonal means look at nothing later.
  return {gap.begin, gap.begin == 0 ? 0 : std::min(gap.end, gap.begin + kTailSteps)};
}

int remove_spikes(const Schema& schema, int column, const Usual& usual, std::span<double> values) {
  const InputColumn& input = schema.columns[column];
  if (!schema.spikes || input.kind == InputColumn::Kind::future || input.form != InputColumn::Form::value)
    return 0;
  std::array<double, kSpikeWindow> residuals;
  residuals.fill(NAN);
  int spikes = 0;
  for (int row = 0; row < std::ssize(values); ++row) {
    const double residual = values[row] - usual(row);
    // Taking the profile off leaves rounding errors where the deviation is really zero.
    if (!std::isnan(residual) && stands_out(residual, residuals, 1e-12 * std::abs(values[row]))) {
      values[row] = NAN;
      ++spikes;
    }
    residuals[row % kSpikeWindow] = residual;
  }
  return spikes;
}

}  // namespace tidegate::detail
