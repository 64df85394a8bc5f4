#include <tidegate/models/ridge/ridge.hpp>

#include <algorithm>
#include <numbers>

#include <tidegate/core/ops.hpp>

namespace tidegate {
namespace {

/// Smooth indicators of the hour of the week and so on, as exp(linear(sines and cosines)). The waves alone
/// could not tell a linear model of two rush hours, or of a weekend.
struct Bumps {
  /// `count` bumps around the cycle whose sine is calendar column `column`.
  struct Cycle {
    Index column, count;
    /// How far the logarithm of a bump has fallen at the centre of the next.
    double fall;
  };

  void add_grid(const std::vector<Cycle>& cycles) {
    Index count = 1;
    for (const Cycle& cycle : cycles) count *= cycle.count;
    for (Index bump = 0; bump < count; ++bump) {
      weights.resize(weights.size() + columns);
      float* row = &weights[weights.size() - columns];
      // Rare bumps are taller, so that one penalty suits them all.
      double bias = 0.5 * std::log(0.1 * count);
      Index rest = bump;
      for (const Cycle& cycle : cycles) {
        const double spacing = 2 * std::numbers::pi / cycle.count,
                     sharpness = cycle.fall / (1 - std::cos(spacing));
        row[cycle.column] = sharpness * std::sin(rest % cycle.count * spacing);
        row[cycle.column + 1] = sharpness * std::cos(rest % cycle.count * spacing);
        bias -= sharpness;
        rest /= cycle.count;
      }
      biases.push_back(bias);
    }
  }

  Index columns;
  std::vector<float> weights, biases;
};

Bumps calendar_bumps(const Schema& schema, const Columns& columns) {
  const auto cycle = [&](const char* sine, Index count, double fall) {
    const auto found = std::ranges::find(schema.columns.end() - columns.calendar, schema.columns.end(), sine,
                                         &InputColumn::name);
    return Bumps::Cycle{found - schema.columns.begin() - columns.first_known, count, fall};
  };
  const auto day = cycle("day_sin", 24, 1), week = cycle("week_sin", 7, 4), year = cycle("year_sin", 12, 1);
  Bumps bumps{columns.known};
  for (const std::vector<Bumps::Cycle>& grid : {std::vector{day}, {week}, {year}, {day, week}}) {
    if (std::ranges::all_of(grid, [&](const auto& used) { return used.column < columns.known; }))
      bumps.add_grid(grid);
  }
  return bumps;
}

/// The time to solve grows with the cube of the features.
constexpr Index kMostAheadFeatures = 512;

Tensor identity(Index size) {
  std::vector<float> values(size * size);
  for (Index i = 0; i < size; ++i) values[i * size + i] = 1;
  return constant({size, size}, std::move(values));
}

/// The parts that are not empty; empty if all are.
Tensor joined(std::vector<Tensor> parts) {
  std::erase_if(parts, [](const Tensor& part) { return !part; });
  return parts.empty() ? Tensor() : concatenate(parts, 1);
}

/// The columns [first, end) of one step after another; empty if there are none.
Tensor flattened(const Tensor& steps, Index first, Index end) {
  return first < end ? reshape(slice(steps, 2, first, end - first), {steps.size(0), -1}) : Tensor();
}

}  // namespace

Ridge::Ridge(Parameters& parameters, const Schema& schema, Index lookback, Index horizon)
    : columns_(schema), bounds_(parameters.add("ridge.bounds", full({columns_.first_category}, 0))) {
  const Bumps bumps = calendar_bumps(schema, columns_);
  const Index bump_count = std::ssize(bumps.biases);
  if (bump_count > 0) {
    bump_weight_ = constant({bump_count, bumps.columns}, bumps.weights);
    bump_bias_ = constant({bump_count}, bumps.biases);
  }
  Index others = (columns_.first_category - 1) * std::min(lookback, kRecentSteps);
  for (Index i = columns_.first_category; i < columns_.first_known; ++i) {
    others += one_hot_tables_.emplace_back(identity(schema.columns[i].slots())).size(0);
  }
  for (Index i = 0; i < columns_.known; ++i) {
    const InputColumn& column = schema.columns[columns_.first_known + i];
    if (column.kind == InputColumn::Kind::future || column.name == "holiday") ahead_.push_back(i);
  }
  ahead_stride_ = std::clamp<Index>(horizon * std::ssize(ahead_) / kMostAheadFeatures + 1, 1, horizon);
  others += std::ssize(ahead_) * (1 + horizon / ahead_stride_);
  layout_ = {lookback, lookback + 1 + bump_count, lookback + 1 + bump_count + others};
  for (Index target = 0; target < columns_.targets; ++target) {
    weights_.push_back(
        parameters.add("ridge." + std::to_string(target) + ".weight", full({horizon, layout_.all}, 0)));
  }
}

void Ridge::copy_solution(const Ridge& solved) const {
  bounds_.assign({solved.bounds_.values().begin(), solved.bounds_.values().end()});
  for (size_t i = 0; i < weights_.size(); ++i) {
    const Tensor kept = slice(solved.weights_[i], 1, -layout_.all, layout_.all);
    weights_[i].assign({kept.values().begin(), kept.values().end()});
  }
  recipes() = solved.recipes();
}

Tensor Ridge::recent_steps(const Tensor& history) const {
  const Index steps = std::min(history.size(1), kRecentSteps);
  const Tensor recent = slice(slice(history, 1, -steps, steps), 2, 0, columns_.first_category);
  // This form is exact within the bounds, however wide they are.
  return recent - relu(recent - bounds_) + relu(-1 * recent - bounds_);
}

Tensor Ridge::bumps(const Tensor& history) const {
  if (!bump_weight_) return {};
  const Tensor known = slice(select(history, 1, -1), 1, columns_.first_known, columns_.known);
  return exp(linear(known, bump_weight_, bump_bias_));
}

Tensor Ridge::categories_and_ahead(const Tensor& history, const Tensor& future) const {
  const Tensor newest = select(history, 1, -1);
  std::vector<Tensor> parts;
  parts.reserve(columns_.categories + 2 * ahead_.size());
  for (Index i = 0; i < columns_.categories; ++i) {
    parts.push_back(embedding(select(newest, 1, columns_.first_category + i), one_hot_tables_[i]));
  }
  for (const Index column : ahead_) {
    const Index groups = future.size(1) / ahead_stride_;
    const Tensor steps = slice(select(future, 2, column), 1, 0, groups * ahead_stride_);
    parts.push_back(mean(reshape(steps, {history.size(0), groups, ahead_stride_}), 2));
    parts.push_back(slice(newest, 1, columns_.first_known + column, 1));
  }
  return joined(std::move(parts));
}

Tensor Ridge::shared_features(const Tensor& history, const Tensor& future) const {
  return joined({flattened(recent_steps(history), 0, columns_.first_category),
                 categories_and_ahead(history, future), bumps(history)});
}

std::vector<Index> Ridge::shared_places(Index target) const {
  const Index steps = std::min(layout_.lags, kRecentSteps), numbers = columns_.first_category;
  std::vector<Index> places;
  places.reserve(layout_.all - layout_.lags + steps);
  Index before = layout_.calendar, after = before + steps * target;
  for (Index i = 0; i < steps * numbers; ++i)
    places.push_back(i % numbers < target ? before++ : i % numbers > target ? after++ : -1);
  while (after < layout_.all) places.push_back(after++);
  for (Index bump = layout_.lags + 1; bump < layout_.calendar; ++bump) places.push_back(bump);
  return places;
}

Tensor Ridge::operator()(const Tensor& targets, const Tensor& history, const Tensor& future) const {
  // The last lag less itself is zero, so its place holds the constant.
  std::vector<float> one_at_the_end(layout_.lags);
  one_at_the_end.back() = 1;
  const Tensor one = constant({layout_.lags}, std::move(one_at_the_end)), recent = recent_steps(history),
               calendar = bumps(history), rest = categories_and_ahead(history, future);
  const Tensor by_target =
      columns_.targets > 1 ? transpose(targets, 1, 2) : reshape(targets, {-1, 1, layout_.lags});
  std::vector<Tensor> forecasts(columns_.targets);
  for (Index target = 0; target < columns_.targets; ++target) {
    const Tensor lags = select(by_target, 1, target), last = slice(lags, 1, -1, 1);
    const Tensor features = joined({lags - last + one, last, calendar, flattened(recent, 0, target),
                                    flattened(recent, target + 1, columns_.first_category), rest});
    forecasts[target] = reshape(linear(features, weights_[target]) + last, {history.size(0), -1, 1});
  }
  return concatenate(forecasts, 2);
}

}  // namespace tidegate
