#include <tidegate/models/scoring/baselines.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/stopwatch.hpp>
#include <tidegate/models/ridge/fit_ridge.hpp>
#include <tidegate/models/settings/defaults.hpp>

namespace tidegate {
namespace {

/// A smaller difference would be printed as 0.0%.
constexpr double kSmallestGain = 0.0005;

Model with_lookback(Settings settings, int lookback, const Dataset& data) {
  settings.lookback = lookback;
  return {resolve_settings(std::move(settings), data), data.schema};
}

/// The natural seasons and the one in the settings, as far as the training part holds them.
std::vector<int> usable_seasons(const Settings& settings, const Dataset& data) {
  std::vector<int> seasons = data.schema.seasons();
  if (settings.season != kAuto && !std::ranges::contains(seasons, settings.season))
    seasons.push_back(settings.season);
  std::erase_if(seasons,
                [&](int season) { return season + data.gap + data.horizon > data.longest_lookback; });
  return seasons;
}

int best_season(const Settings& settings, const Tables& tables, const kernels::BackendPtr& backend) {
  const Dataset& data = *tables.data;
  const std::vector<int32_t> origins = scored_origins(data, Part::validation, 1);
  std::pair<double, int> best{INFINITY, 1};
  for (const int season : usable_seasons(settings, data)) {
    best = std::min(
        best, {score(with_lookback(settings, season, data), tables, origins, 1, backend).scaled_mae, season});
  }
  return best.second;
}

/// Two of the longest season that is affordable, or four horizons, while that leaves most windows to learn
/// from.
int longest_ridge_lookback(const Settings& settings, const Dataset& data) {
  constexpr int kAffordable = 1024;
  int lookback = std::max(48, 4 * settings.horizon);
  for (const int season : usable_seasons(settings, data)) {
    if (season <= kAffordable) lookback = std::max(lookback, 2 * season);
  }
  lookback = std::min({lookback, kAffordable, affordable_lookback(data)});
  // Long outages can leave no long window that is mostly observed.
  const size_t available = training_origins(data, Part::train, 1).size();
  while (lookback > 1 && 2 * training_origins(data, Part::train, lookback).size() < available) lookback /= 2;
  return lookback;
}

Model fit_ridge_baseline(const Settings& settings, const Tables& tables, const kernels::BackendPtr& backend) {
  const Dataset& data = *tables.data;
  const int longest = settings.lookback != kAuto ? settings.lookback : longest_ridge_lookback(settings, data);
  Model wide = with_lookback(settings, longest, data);
  const int used =
      std::max<int>(fit_ridge(wide, tables, make_windows(data, longest), backend), Ridge::kRecentSteps);
  if (used >= longest || settings.lookback != kAuto) return wide;

  // The oldest lags have zero weights; without them a forecast needs less history.
  Model trimmed = with_lookback(settings, used, data);
  const std::optional<Ridge>&from = wide.ridge(), &to = trimmed.ridge();
  if (from && to) to->copy_solution(*from);
  return trimmed;
}

}  // namespace

Model fit_baseline(Settings settings, const Tables& tables, const kernels::BackendPtr& backend) {
  if (settings.model.name == "ridge") return fit_ridge_baseline(settings, tables, backend);
  if (settings.model.name == "naive") return with_lookback(settings, 1, *tables.data);
  const int season = best_season(settings, tables, backend);
  return with_lookback(std::move(settings), season, *tables.data);
}

Baselines::Baselines(const Settings& settings, Tables prepared, const kernels::BackendPtr& backend)
    : tables(std::move(prepared)) {
  Settings plain{.read = settings.read,
                 .data = settings.data,
                 .horizon = settings.horizon,
                 .gap = settings.gap,
                 .season = settings.season,
                 .threads = settings.threads};
  plain.data.calendar = true;
  for (const char* name : {"naive", "seasonal_naive", "ridge"}) {
    const Stopwatch stopwatch;
    plain.model.name = name;
    Model model = fit_baseline(plain, tables, backend);
    if (plain.model.name == "seasonal_naive") season = model.settings().lookback;
    entries.push_back({std::move(model), stopwatch.seconds()});
  }
}

const Model& Baselines::model(const std::string& name) const {
  const auto name_of = [](const Entry& entry) { return entry.model.settings().model.name; };
  return entries.at(std::ranges::find(entries, name, name_of) - entries.begin()).model;
}

Scoreboard Baselines::score_beside(const Model& model, const Tables& of_model,
                                   const std::vector<int32_t>& origins,
                                   const kernels::BackendPtr& backend) const {
  const auto entry = [&](const Model& scored, const Tables& its_tables) {
    Scorer scorer(*tables.data, season);
    forecast_windows(scored, its_tables, same_rows(*of_model.data, origins, *its_tables.data), backend,
                     [&](const WindowForecast& window) { scorer.add(window); });
    return Scoreboard::Entry{scored.settings().model.name, scored.settings().lookback, scorer.scores()};
  };
  Scoreboard board{entry(model, of_model)};
  for (const Entry& baseline : entries) board.baselines.push_back(entry(baseline.model, tables));
  return board;
}

const Scoreboard::Entry& Scoreboard::best_baseline() const {
  return *std::ranges::min_element(baselines, {},
                                   [](const Entry& entry) { return entry.scores.judged_mae(); });
}

bool Scoreboard::beats_baselines() const {
  return model.scores.judged_mae() < (1 - kSmallestGain) * best_baseline().scores.judged_mae();
}

std::string Scoreboard::verdict() const {
  if (model.scores.labels == 0) return "There is nothing to test on, so there are no scores.";
  const Entry& best = best_baseline();
  const double change = model.scores.judged_mae() / best.scores.judged_mae() - 1;
  if (beats_baselines())
    return fmt::format("{} beats the best baseline, {}: its MAE is {:.1f}% lower.", model.name, best.name,
                       -100 * change);
  const std::string how = std::isinf(change)       ? "higher"
                          : change > kSmallestGain ? fmt::format("{:.1f}% higher", 100 * change)
                                                   : "the same";
  return fmt::format("{} does not beat the best baseline, {}: its MAE is {}.", model.name, best.name, how);
}

}  // namespace tidegate
