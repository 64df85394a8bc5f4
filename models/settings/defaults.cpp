#include <tidegate/models/settings/defaults.hpp>

#include <algorithm>

#include <tidegate/models/training/device.hpp>
#include <tidegate/models/zoo/zoo.hpp>

namespace tidegate {
namespace {

void settle(int& setting, int value) {
  if (setting == kAuto) setting = value;
}

/// Two horizons, two short seasons, and the week where it is affordable; never most of the training part.
int default_lookback(const Settings& settings, const Dataset& data) {
  constexpr int kShortest = 24, kLongestSeason = 700;
  const std::vector<int> seasons = data.seasons();
  int lookback = std::max({kShortest, 2 * settings.horizon, std::min(2 * settings.season, kLongestSeason)});
  if (seasons.size() == 3 && seasons[1] <= kLongestSeason) lookback = std::max(lookback, seasons[1]);
  return std::clamp((data.split.train.size() - settings.horizon) / 3, 1, lookback);
}

/// A recurrent network's time goes with its steps, and it forgets across many of them.
int default_segment(const Settings& settings) {
  if (settings.model.name == "segment_gru") {
    return std::clamp(settings.lookback / 2, 1, settings.season > 1 ? settings.season : 12);
  }
  constexpr int kMostSteps = 48;
  const int shortest = (settings.lookback - 1) / kMostSteps + 1;
  for (int segment = shortest; segment <= 2 * shortest; ++segment) {
    if (settings.lookback % segment == 0) return segment;
  }
  return shortest;
}

/// Small files get more epochs, since each is only a few steps.
int default_epochs(const TrainSettings& train, int rows) {
  constexpr int kSteps = 8000;
  const int windows = train.epoch_windows > 0 ? std::min(rows, train.epoch_windows) : rows;
  return std::clamp(kSteps / (windows / train.batch_size + 1), 15, 200);
}

void name_columns(DataOptions& options, const Schema& schema) {
  using Kind = InputColumn::Kind;
  options.targets = options.features = options.categorical = {};
  for (const InputColumn& column : schema.columns) {
    if (column.kind == Kind::target) options.targets.push_back(column.name);
    if (column.kind == Kind::number || column.kind == Kind::boolean) options.features.push_back(column.name);
    if (column.kind == Kind::category) options.categorical.push_back(column.name);
  }
  if (options.features.empty()) options.features = {"none"};
}

}  // namespace

Settings resolve_settings(Settings settings, const Dataset& data) {
  const int rows = data.split.train.size();
  const std::vector<int> seasons = data.seasons();
  ModelSettings& model = settings.model;
  name_columns(settings.data, data.schema);
  settle(settings.season, seasons.empty() ? 1 : seasons[0]);
  settle(settings.lookback, default_lookback(settings, data));
  settle(model.segment, default_segment(settings));
  settle(model.hidden, rows < 3000 ? 32 : 64);
  settle(model.head_width, model.hidden);
  settle(model.width, (model.hidden + model.heads - 1) / model.heads * model.heads);
  settle(settings.train.epochs, default_epochs(settings.train, rows));
  settle(settings.train.patience, std::max(5, settings.train.epochs / 10));
  settle(settings.threads, cpu_backend(settings)->threads());
  check_architecture(settings);
  return settings;
}

}  // namespace tidegate
