#pragma once

#include <functional>

#include <tidegate/layers/linear.hpp>
#include <tidegate/models/settings/settings.hpp>

namespace tidegate {

/// The sizes of what a network reads and writes.
struct NetworkSize {
  Index lookback, horizon, season;
  Index targets;
  /// Number columns: the targets first, then features and the calendar.
  Index numbers;
  /// The vocabulary size of each category column.
  std::vector<Index> slots;
  Index future_columns;
  /// Values per target and step: the forecast, then any that shape its intervals.
  Index outputs = 1;
  /// The steps skipped before the horizon, and Schema::week().
  Index gap = 0, week = 0;
  /// The number columns that are neither targets nor the calendar, and how many of their steps are recent.
  Index others = 0, steps_of_others = 1;
  /// The future columns from `first_wave` hold that many pairs of a cycle's sine and cosine.
  Index first_wave = 0, waves = 0;
};

/// A batch of windows, scaled and relative to their level.
struct NetworkInput {
  Tensor numbers;                  ///< [batch, lookback, numbers]
  std::vector<Tensor> categories;  ///< each [batch, lookback]
  Tensor future;                   ///< [batch, horizon, future_columns]; empty when there are none
  Tensor targets;                  ///< those columns of `numbers`
  Tensor others;                   ///< [batch, steps_of_others, others]; empty when there are none
  Tensor standing;                 ///< [batch, targets, 2]: see Anchor
};

struct NetworkOutput {
  Tensor forecast;  ///< [batch, horizon, targets * outputs]
  /// [batch, 1 or horizon, positions], if the network attends. The last position ends at the origin.
  Tensor attention;
  Index steps_per_position = 1;
};

struct Network {
  /// The layers that give the forecast, so that it can be started at zero.
  std::vector<Linear> last_layers;
  std::function<NetworkOutput(const NetworkInput&)> forward;
  /// Whether its output is always a change from the window's level, and never from the last value.
  bool starts_from_level = false;
};

/// Makes a network's layers, and returns the function that joins them.
using MakeNetwork = Network(Parameters&, const ModelSettings&, const NetworkSize&);

/// The model that blends others.
inline constexpr const char* kAutoModel = "auto";
/// The model that is neither a network nor a baseline.
inline constexpr const char* kStructuralModel = "structural";

/// The blend, the networks, the structural model, then the baselines.
std::vector<std::string> model_names();
/// Null for a model that is no network.
MakeNetwork* find_network(const std::string& name);
inline bool is_baseline(const std::string& name) {
  return name != kAutoModel && name != kStructuralModel && find_network(name) == nullptr;
}

/// Throws InputError, naming the settings, for sizes that the model cannot work with.
void check_architecture(const Settings& settings);

}  // namespace tidegate
