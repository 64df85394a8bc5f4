#include <tidegate/models/scoring/baselines.hpp>

#include <algorithm>

#include <tidegate/core/support/stopwatch.hpp>
#include <tidegate/models/ridge/fit_ridge.hpp>
#include <tidegate/models/settings/defaults.hpp>

namespace tidegate {
namespace {

Model with_lookback(Settings settings, int lookback, const Dataset& data) {
  settings.lookback = lookback;
  return {resolve_settings(std::move(settings), data), data.schema};
}

/// The natural seasons and the one in the settings, as far as the training part holds them.
std::vector<int> usable_seasons(const Settings& settings, const Dataset& data) {
  std::vector<int> seasons = data.seasons();
  if (settings.season != kAuto && std::ranges::count(seasons, settings.season) == 0)
    seasons.push_back(settings.season);
  std::erase_if(seasons, [&](int season) { return season + settings.horizon > data.split.train.size(); });
  return seasons;
}

int best_season(const Settings& settings, const Tables& tables, const kernels::BackendPtr& backend) {
  const Dataset& data = *tables.data;
  const std::vector<int32_t> origins = scored_origins(data, data.split.validation, 1, settings.horizon);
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
  lookback = std::clamp((data.split.train.size() - settings.horizon) / 3, 1, std::min(lookback, kAffordable));
  // Long outages can leave no long window that is mostly observed.
  const size_t available = training_origins(data, data.split.train, 1, settings.horizon).size();
  while (lookback > 1 &&
         2 * training_origins(data, data.split.train, lookback, settings.horizon).size() < available)
    lookback /= 2;
  return lookback;
}

Model fit_ridge_baseline(const Settings& settings, const Tables& tables, const kernels::BackendPtr& backend) {
  const Dataset& data = *tables.data;
  const int longest = settings.lookback != kAuto ? settings.lookback : longest_ridge_lookback(settings, data);
  Model wide = with_lookback(settings, longest, data);
  const int used = std::max<int>(
      fit_ridge(wide, tables, make_windows(data, longest, settings.horizon), backend), Ridge::kRecentSteps);
  if (used >= longest || settings.lookback != kAuto) return wide;

  // The oldest lags have zero weights; without them a forecast needs less history.
  Model trimmed = with_lookback(settings, used, data);
  for (const auto& [name, tensor] : trimmed.parameters().entries()) {
    const Tensor kept = slice(wide.parameters().at(name), 1, longest - used, tensor.size(1));
    tensor.assign({kept.values().begin(), kept.values().end()});
  }
  return trimmed;
}

}  // namespace

Model fit_baseline(Settings settings, const Tables& tables, const kernels::BackendPtr& backend) {
  if (settings.model.name == "ridge") return fit_ridge_baseline(settings, tables, backend);
  if (settings.model.name == "naive") return with_lookback(settings, 1, *tables.data);
  const int season = settings.lookback != kAuto ? settings.lookback : best_season(settings, tables, backend);
  return with_lookback(std::move(settings), season, *tables.data);
}

Baselines::Baselines(const Settings& settings, const Tables& tables, const kernels::BackendPtr& backend) {
  Settings plain{
      .read = settings.read, .data = settings.data, .horizon = settings.horizon, .season = settings.season};
  plain.data.calendar = true;
  for (const char* name : {"naive", "seasonal_naive", "ridge"}) {
    const Stopwatch stopwatch;
    plain.model.name = name;
    Model model = fit_baseline(plain, tables, backend);
    if (plain.model.name == "seasonal_naive") season = model.settings().lookback;
    entries.push_back({name, std::move(model), {}, stopwatch.seconds()});
  }
  const std::vector<int32_t> origins =
      scored_origins(*tables.data, tables.data->split.test, 1, settings.horizon);
  for (Entry& entry : entries) entry.test = score(entry.model, tables, origins, season, backend);
}

const Baselines::Entry& Baselines::best() const {
  return *std::ranges::min_element(entries, {}, [](const Entry& entry) { return entry.test.scaled_mae; });
}

}  // namespace tidegate
