#include <tidegate/models/settings/defaults.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include <tidegate/datasets/windows.hpp>
#include <tidegate/models/settings/variants.hpp>
#include <tidegate/models/structural/structural.hpp>
#include <tidegate/models/training/device.hpp>
#include <tidegate/models/transform.hpp>
#include <tidegate/models/zoo/zoo.hpp>

namespace tidegate {
namespace {

void settle(int& setting, int value) {
  if (setting == kAuto) setting = value;
}

/// Twelve seasons, or what is set, as far as the training part reaches: one training window is enough.
int structural_lookback(const Settings& settings, const Dataset& data) {
  const Index wanted = settings.lookback != kAuto
                           ? settings.lookback
                           : std::clamp<Index>(Index{12} * settings.season, 96, Structural::kMostSteps);
  auto lookback =
      static_cast<int>(std::clamp<Index>(data.longest_lookback - data.gap - data.horizon, 1, wanted));
  // Gaps may spoil that one window.
  while (lookback > 1 && training_origins(data, Part::train, lookback).empty()) lookback -= 1 + lookback / 10;
  return lookback;
}

/// Two horizons, two short seasons, and the week where it is affordable; never most of the training part.
int default_lookback(const Settings& settings, const Dataset& data) {
  if (settings.model.name == kStructuralModel) return structural_lookback(settings, data);
  constexpr int kShortest = 24, kLongestSeason = 700;
  const int week = data.schema.week();
  int lookback = std::max({kShortest, 2 * settings.horizon, std::min(2 * settings.season, kLongestSeason)});
  if (week <= kLongestSeason) lookback = std::max(lookback, week);
  return std::min(lookback, affordable_lookback(data));
}

/// A recurrent network's time goes with its steps, and it forgets across many of them.
int default_segment(const Settings& settings) {
  if (settings.model.name == "segment_gru" || settings.model.name == "cycle_linear") {
    return std::clamp(settings.lookback / 2, 1, settings.season > 1 ? settings.season : 12);
  }
  constexpr int kMostSteps = 48;
  const int shortest = (settings.lookback - 1) / kMostSteps + 1;
  for (int segment = shortest; segment <= 2 * shortest; ++segment) {
    if (settings.lookback % segment == 0) return segment;
  }
  return shortest;
}

/// Networks overfit a small file within a pass or two, so an epoch is short, and training is limited in
/// steps.
void settle_training(TrainSettings& train, int rows, int targets) {
  constexpr int kSteps = 4000, kPatientSteps = 400;
  // A window of many targets is many examples, and costs as much.
  const int batch = std::clamp(256 / targets, 4, 64);
  settle(train.batch_size, batch);
  settle(train.epoch_windows, std::clamp(rows / 10, 6400, 65536) * batch / 64);
  settle(train.validation_windows, 32 * batch);
  const int windows = train.epoch_windows > 0 ? std::min(rows, train.epoch_windows) : rows;
  const int steps = (windows - 1) / train.batch_size + 1;
  settle(train.epochs, std::clamp(kSteps / steps, 20, 300));
  settle(train.patience, std::clamp(kPatientSteps / steps, 3, 60));
}

/// Four horizons, four short seasons, and two weeks or one where that is affordable.
int long_lookback(const Settings& settings, const Dataset& data) {
  constexpr int kShortest = 48, kLongestWeeks = 700;
  const int week = data.schema.week();
  int lookback = std::max({kShortest, 4 * settings.horizon, std::min(4 * settings.season, kLongestWeeks)});
  if (2 * week <= kLongestWeeks) lookback = std::max(lookback, 2 * week);
  // Many series leave enough windows even if each gives few.
  const int affordable = (data.series.size() >= 30 ? 2 : 1) * affordable_lookback(data);
  return std::max(default_lookback(settings, data),
                  std::min({lookback, 1024, affordable, data.longest_lookback - data.gap - data.horizon}));
}

bool stays_above_zero(const Dataset& data) {
  const size_t targets = data.schema.target_count();
  const RowRange rows = data.series[0].split.train;
  return std::ranges::none_of(std::span(data.observed).subspan(rows.begin * targets, rows.size() * targets),
                              [](double value) { return value <= 0; });
}

/// Networks that differ in how they see a window err differently, so their blend beats each.
std::vector<std::string> default_networks(const Settings& settings, const Dataset& data, size_t windows) {
  if (windows < kFewestWindowsForNetworks) return {};
  const bool can_transform = Transform::suits(data.schema);
  const std::string root = can_transform ? ":transform=root" : "",
                    log = can_transform ? ":transform=log" : "",
                    longer = settings.lookback == kAuto
                                 ? fmt::format(":lookback={}", long_lookback(settings, data))
                                 : "",
                    plain = "mlp:ridge=false", by_spread = plain + ":anchor=last_and_spread",
                    gated = "gated_mlp:ridge=false", large = ":hidden=128:layers=2";
  // On short series, validation is too short to weigh out a network that does harm, so they get plain ones.
  constexpr size_t kManyWindows = 1000;
  if (windows < kManyWindows)
    return {plain + root + longer, by_spread + root + longer, plain + large + root, by_spread + root};
  // Each keeps an anchor: one without may validate well, and then fail at a level that it has not seen.
  return {plain + root + longer, plain + ":level_noise=0.3" + log + longer, gated + large + root,
          by_spread + ":level_noise=0.6" + root};
}

std::vector<std::string> default_candidates(const Settings& settings, const Dataset& data, int lookback) {
  const bool is_free = settings.lookback == kAuto, can_transform = Transform::suits(data.schema);
  std::vector<std::string> names =
      default_networks(settings, data, training_origins(data, Part::train, lookback).size());
  const char* curve = stays_above_zero(data) ? "log" : "root";
  names.emplace_back(kStructuralModel);
  if (can_transform) names.push_back(fmt::format("{}:transform={}", kStructuralModel, curve));
  names.emplace_back("naive");
  if (is_free && settings.season > 1) names.emplace_back("seasonal_naive");
  names.push_back(is_free && settings.data.calendar ? "ridge" : fmt::format("ridge:lookback={}", lookback));
  if (can_transform) names.push_back(fmt::format("ridge:transform={}:lookback={}", curve, lookback));
  return names;
}

std::vector<std::string> parts_of(const std::vector<std::string>& texts, char separator) {
  std::vector<std::string> parts;
  for (const std::string& text : texts) {
    std::istringstream items(text);
    for (std::string item; std::getline(items, item, separator);) parts.push_back(item);
  }
  return parts;
}

bool is_naive(const std::string& model) { return model == "naive" || model == "seasonal_naive"; }

/// Every candidate that follows the blend's lookback names it, since that changes once the members are known.
/// A bare ridge is the baseline, which chooses its own.
std::vector<std::string> resolve_candidates(const Settings& settings, const Dataset& data) {
  const int usual = settings.lookback == kAuto ? default_lookback(settings, data) : settings.lookback;
  std::vector<std::string> names = parts_of(settings.model.candidates, ',');
  if (names.empty()) names = default_candidates(settings, data, usual);
  for (std::string& name : names) {
    Settings base = settings;
    base.lookback = kAuto;
    const Settings own = parse_variant(name, base).settings;
    if (own.lookback != kAuto || is_naive(own.model.name) || name == "ridge") continue;
    name += fmt::format(":lookback={}", settings.lookback == kAuto ? default_lookback(own, data) : usual);
  }
  return names;
}

}  // namespace

int affordable_lookback(const Dataset& data) {
  return std::max(1, (data.longest_lookback - data.gap - data.horizon) / 3);
}

std::vector<std::string> candidates_with_lookback(const std::vector<std::string>& candidates, int lookback) {
  std::vector<std::string> names = parts_of(candidates, ',');
  for (std::string& name : names) {
    if (is_naive(parse_variant(name, {}).settings.model.name)) continue;
    std::vector<std::string> parts = parts_of({name}, ':');
    std::erase_if(parts, [](const std::string& part) { return part.contains("lookback="); });
    name = fmt::format("{}:lookback={}", fmt::join(parts, ":"), lookback);
  }
  return names;
}

Settings resolve_settings(Settings settings, const Dataset& data) {
  const int rows = data.training_rows;
  const std::vector<int> seasons = data.schema.seasons();
  ModelSettings& model = settings.model;
  settings.data = data.schema.resolved(settings.data);
  settle(settings.season, seasons.empty() ? 1 : seasons[0]);
  settle(settings.threads, cpu_backend(settings)->threads());
  if (model.name == kAutoModel) model.candidates = resolve_candidates(settings, data);
  if (model.name == kStructuralModel) settings.lookback = structural_lookback(settings, data);
  settle(settings.lookback, default_lookback(settings, data));
  // Each candidate settles the rest for itself.
  if (model.name == kAutoModel) return settings;
  settle(model.segment, default_segment(settings));
  settle(model.hidden, rows < 3000 ? 32 : 64);
  settle(model.head_width, model.head == "steps" ? 32 : model.hidden);
  settle(model.width, (model.hidden + model.heads - 1) / model.heads * model.heads);
  settle_training(settings.train, rows, data.schema.target_count());
  check_architecture(settings);
  return settings;
}

}  // namespace tidegate
