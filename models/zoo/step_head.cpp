#include <tidegate/models/zoo/step_head.hpp>

#include <algorithm>
#include <numeric>

namespace tidegate {
namespace {

constexpr Index kMostSeasons = 14, kOvertones = 3, kStatistics = 4, kMiddleStatistic = 2;
/// Slows the learning of the shares, since many of them act on much the same value.
constexpr double kShareGain = 0.3;

/// Over the cycles of [batch, targets, cycles, steps]: the high, low and middle value, each taken softly, and
/// the spread. The high one of a solar plant's days is its clear sky, and the middle one of a load's passes
/// over a holiday.
Tensor statistics(const Tensor& values) {
  Shape one = values.shape();
  one[2] = 1;
  const auto over_cycles = [&](const Tensor& x) { return reshape(mean(x, 2), one); };
  const Tensor distances = values - over_cycles(values), spread = over_cycles(abs(distances));
  // No score exceeds the number of cycles, so none overflows.
  const Tensor scores = distances / (0.5 * spread + 0.01);
  const auto favouring = [&](const Tensor& score) {
    const Tensor weights = exp(score);
    return over_cycles(weights * values) / over_cycles(weights);
  };
  return concatenate({favouring(scores), favouring(-1 * scores), favouring(-1 * abs(scores)), 3 * spread}, 2);
}

/// Holds the earlier seasons within one scaled unit of their middle value. Even a small share of a past spike
/// would spoil the forecast, and spikes are too rare to learn that from.
Tensor without_spikes(const Tensor& earlier, const Tensor& middle) {
  const Tensor last = slice(earlier, 2, 0, 1), seasons = slice(earlier, 2, 1, earlier.size(2) - 1);
  return concatenate({last, middle + tanh(seasons - middle)}, 2);
}

/// The sines and cosines of [batch, 2 * waves, steps] at two, three and four times their frequency.
void add_overtones(const Tensor& waves, std::vector<Tensor>& rows) {
  const Tensor pairs = reshape(waves, {waves.size(0), -1, 2, waves.size(2)});
  const Tensor sine = select(pairs, 2, 0), cosine = select(pairs, 2, 1);
  Tensor last_sine = sine, last_cosine = cosine;
  for (Index overtone = 0; overtone < kOvertones; ++overtone) {
    std::tie(last_sine, last_cosine) =
        std::pair(last_sine * cosine + last_cosine * sine, last_cosine * cosine - last_sine * sine);
    rows.insert(rows.end(), {last_sine, last_cosine});
  }
}

}  // namespace

Tensor soft_clip(const Tensor& x) { return 2 * tanh(0.5 * x); }

std::vector<StepHead::Cycles> StepHead::cycles_to_read(const NetworkSize& size) {
  std::vector<Cycles> cycles{{1, 1}};
  const Index seasons = std::min(kMostSeasons, size.lookback / size.season);
  if (size.season > 1 && seasons > 0) cycles.push_back({size.season, seasons});
  // Past the first day of the horizon, the days no longer line up with the week.
  if (size.week > size.season && size.week <= size.lookback && size.gap + size.horizon > size.season)
    cycles.push_back({size.week, std::min(kMostSeasons, size.lookback / size.week)});
  return cycles;
}

StepHead::StepHead(Parameters& parameters, const NetworkSize& size, Index width, Index summary_width,
                   bool per_target)
    : size_(size),
      cycles_(cycles_to_read(size)),
      earlier_(std::transform_reduce(cycles_.begin(), cycles_.end(), Index{0}, std::plus(),
                                     [](Cycles cycles) { return cycles.count; })),
      summaries_(per_target ? size.targets : 1),
      context_(parameters, "head.context", summary_width, size.targets / summaries_ * width),
      direct_(parameters, "head.direct", summary_width,
              size.targets / summaries_ * size.horizon * size.outputs),
      step_(
          parameters, "head.step",
          earlier_ + (has_statistics() ? kStatistics : 0) + size.future_columns + 2 * kOvertones * size.waves,
          width),
      hidden_(parameters, "head.hidden", width, width),
      output_(parameters, "head.output", width, size.outputs + earlier_),
      position_(parameters.add_uniform("head.position", {size.horizon, width}, 0.1)) {}

Tensor StepHead::earlier_values(const Tensor& targets) const {
  const Tensor series = transpose(targets, 1, 2);
  std::vector<Tensor> parts;
  for (const auto [period, count] : cycles_) {
    const Shape by_cycle{series.size(0), size_.targets, count, period};
    const Tensor cycle = reshape(slice(series, 2, -count * period, count * period), by_cycle);
    if (period == 1) {
      parts.push_back(cycle + full({size_.horizon}, 0));
      continue;
    }
    const Index first = size_.gap % period;
    const std::vector<Tensor> repeats((first + size_.horizon - 1) / period + 1, cycle);
    parts.push_back(slice(concatenate(repeats, 3), 3, first, size_.horizon));
  }
  return concatenate(parts, 2);
}

Tensor StepHead::known_columns(const Tensor& future) const {
  std::vector<Tensor> rows{transpose(future, 1, 2)};
  if (size_.waves > 0) add_overtones(slice(rows[0], 1, size_.first_wave, 2 * size_.waves), rows);
  const Tensor known = reshape(concatenate(rows, 1), {future.size(0), 1, -1, size_.horizon});
  return size_.targets > 1 ? known + full({size_.targets, 1, 1}, 0) : known;
}

Tensor StepHead::operator()(const Tensor& summary, const NetworkInput& input) const {
  const Index batch = summary.size(0);
  const Tensor summaries = reshape(summary, {batch, summaries_, -1});
  Tensor earlier = earlier_values(input.targets);
  std::vector<Tensor> of_step{soft_clip(earlier)};
  if (has_statistics()) {
    const Tensor of_seasons = statistics(slice(earlier, 2, 1, cycles_[1].count));
    of_step.push_back(soft_clip(of_seasons));
    earlier = without_spikes(earlier, slice(of_seasons, 2, kMiddleStatistic, 1));
  }
  if (input.future) of_step.push_back(known_columns(input.future));
  const Tensor context = reshape(context_(summaries), {batch, size_.targets, 1, -1});
  const Tensor first = gelu(step_(transpose(concatenate(of_step, 2), 2, 3)) + context + position_);
  const Tensor all = transpose(output_(hidden_(first, Activation::gelu)), 2, 3);

  const Tensor added = sum(slice(all, 2, size_.outputs, earlier_) * earlier, 2);
  std::vector<Tensor> outputs{slice(all, 2, 0, 1) +
                              kShareGain * reshape(added, {batch, size_.targets, 1, size_.horizon})};
  if (size_.outputs > 1) outputs.push_back(slice(all, 2, 1, size_.outputs - 1));
  const Tensor steps = transpose(concatenate(outputs, 2), 2, 3);
  return reshape(transpose(steps + reshape(direct_(summaries), steps.shape()), 1, 2),
                 {batch, size_.horizon, -1});
}

}  // namespace tidegate
