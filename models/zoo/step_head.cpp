#include <tidegate/models/zoo/step_head.hpp>

#include <algorithm>
#include <numeric>

namespace tidegate {
namespace {

constexpr Index kMostSeasons = 14, kOvertones = 3, kStatistics = 4;
/// Slows the learning of the shares, since many of them act on much the same value.
constexpr double kShareGain = 0.3;

/// The high, low and middle value along the last axis, each taken softly, and the spread. The high one of a
/// solar plant's days is its clear sky, and the middle one of a load's passes over a holiday.
Tensor statistics(const Tensor& values) {
  Shape one = values.shape();
  one.back() = 1;
  const Tensor distances = values - reshape(mean(values, 3), one), spread = reshape(mean(abs(distances), 3), one);
  const Tensor scores = distances / (0.5 * spread + 0.01);
  const auto favouring = [&](const Tensor& score) { return reshape(sum(softmax(score) * values, 3), one); };
  return concatenate({favouring(scores), favouring(-1 * scores), favouring(-1 * abs(scores)), 3 * spread}, 3);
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
      step_(parameters, "head.step", earlier_ + (has_statistics() ? kStatistics : 0) + size.future_columns + 2 * kOvertones * size.waves, width),
      hidden_(parameters, "head.hidden", width, width),
      output_(parameters, "head.output", width, size.outputs + earlier_),
      position_(parameters.add_uniform("head.position", {size.horizon, width}, 0.1)) {}

Tensor StepHead::earlier_values(const Tensor& targets) const {
  const Tensor series = transpose(targets, 1, 2);
  std::vector<Tensor> parts;
  for (const auto [period, count] : cycles_) {
    const Shape by_cycle{series.size(0), size_.targets, count, period};
    const Tensor cycle =
        transpose(reshape(slice(series, 2, -count * period, count * period), by_cycle), 2, 3);
    if (period == 1) {
      parts.push_back(cycle + full({size_.horizon, 1}, 0));
      continue;
    }
    const Index first = size_.gap % period;
    const std::vector<Tensor> repeats((first + size_.horizon - 1) / period + 1, cycle);
    parts.push_back(slice(concatenate(repeats, 2), 2, first, size_.horizon));
  }
  return concatenate(parts, 3);
}

Tensor StepHead::known_columns(const Tensor& future) const {
  std::vector<Tensor> columns{future};
  if (size_.waves > 0) {
    const Tensor pairs = reshape(slice(future, 2, size_.first_wave, 2 * size_.waves),
                                 {future.size(0), size_.horizon, size_.waves, 2});
    const Tensor sine = select(pairs, 3, 0), cosine = select(pairs, 3, 1);
    Tensor last_sine = sine, last_cosine = cosine;
    for (Index overtone = 0; overtone < kOvertones; ++overtone) {
      std::tie(last_sine, last_cosine) =
          std::pair(last_sine * cosine + last_cosine * sine, last_cosine * cosine - last_sine * sine);
      columns.insert(columns.end(), {last_sine, last_cosine});
    }
  }
  const Tensor known = reshape(concatenate(columns, 2), {future.size(0), 1, size_.horizon, -1});
  return size_.targets > 1 ? known + full({size_.targets, 1, 1}, 0) : known;
}

Tensor StepHead::operator()(const Tensor& summary, const NetworkInput& input) const {
  const Index batch = summary.size(0);
  const Tensor summaries = reshape(summary, {batch, summaries_, -1}), earlier = earlier_values(input.targets);
  std::vector<Tensor> of_step{soft_clip(earlier)};
  if (has_statistics()) of_step.push_back(soft_clip(statistics(slice(earlier, 3, 1, cycles_[1].count))));
  if (input.future) of_step.push_back(known_columns(input.future));
  const Tensor context = reshape(context_(summaries), {batch, size_.targets, 1, -1});
  const Tensor all =
      output_(hidden_(gelu(step_(concatenate(of_step, 3)) + context + position_), Activation::gelu));

  const Shape one_each{batch, size_.targets, size_.horizon, 1};
  std::vector<Tensor> outputs{
      slice(all, 3, 0, 1) +
      kShareGain * reshape(sum(slice(all, 3, size_.outputs, earlier_) * earlier, 3), one_each)};
  if (size_.outputs > 1) outputs.push_back(slice(all, 3, 1, size_.outputs - 1));
  const Tensor steps = concatenate(outputs, 3);
  return reshape(transpose(steps + reshape(direct_(summaries), steps.shape()), 1, 2),
                 {batch, size_.horizon, -1});
}

}  // namespace tidegate
