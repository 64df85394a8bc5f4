#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <tidegate/datasets/options.hpp>

namespace tidegate {

// What each setting means is in declarations.cpp, and `tidegate settings` prints it.

/// A size that is worked out from the data. It is written "auto".
inline constexpr int kAuto = -1;

struct ModelSettings {
  std::string name = "auto";
  std::vector<std::string> candidates;
  int hidden = kAuto;
  int layers = 1;
  double dropout = 0.1;
  double recurrent_dropout = 0;
  std::string readout = "final";
  std::string head = "steps";
  int head_width = kAuto;
  int segment = kAuto;
  std::string attention = "additive";
  bool downsample = false;
  int width = kAuto;
  int heads = 4;
  int encoder_layers = 2;
  int conv_layers = 2;
  int kernel = 3;
  std::string anchor = "last";
  std::string transform = "none";
  bool ridge = true;
};

struct TrainSettings {
  std::string loss = "mae";
  double huber_delta = 1;
  double quantile = 0.9;
  double peak_weight = 0;
  bool balance = true;
  double level_noise = 0;
  std::string optimizer = "adamw";
  double learning_rate = 3e-3;
  double momentum = 0.9;
  double weight_decay = 0.05;
  double clip_norm = 1;
  int batch_size = kAuto;
  int epochs = kAuto;
  int patience = kAuto;
  std::string monitor = "loss";
  int warmup_epochs = 0;
  bool cosine = false;
  int plateau_patience = 0;
  double plateau_factor = 0.5;
  double min_learning_rate = 0;
  int stride = 1;
  double averaging = 0.25;
  int epoch_windows = kAuto;
  int validation_windows = kAuto;
  int seed = 0;
  bool retrain = true;
  bool refit = false;
  std::string init;
};

struct Settings {
  /// The recipe that the other values started from; changing it here changes nothing. See preset_settings.
  std::string preset = "none";
  ReadOptions read;
  DataOptions data;
  int horizon = 0;
  int gap = 0;
  int lookback = kAuto;
  int season = kAuto;
  std::string strategy = "direct";
  bool floor_at_zero = true;
  std::vector<double> levels = {80, 95};
  ModelSettings model;
  TrainSettings train;
  std::string device = "auto";
  std::string precision = "fp32";
  int threads = kAuto;
};

/// A setting by name, with its value as text. Only a list takes other than one value.
struct Assignment {
  std::string key;
  std::vector<std::string> values;
};

/// Splits "key=value".
Assignment parse_assignment(const std::string& text);

/// Sets one setting. The key may be its full name ("train.epochs"), its last part, or its flag's name.
/// Throws InputError for an unknown key or a value that is not allowed.
void assign(Settings& settings, const Assignment& assignment);

/// tidegate's own defaults, then the preset if one is named, then the assignments in order.
Settings make_settings(const std::vector<Assignment>& assignments);

/// One of the literal recipes.
Settings preset_settings(const std::string& name);
std::vector<std::string> preset_names();

/// Checks values that were set directly, as `assign` would have.
void validate(const Settings& settings);

/// The settings in a YAML document, nested or dotted. `source` names it in errors.
std::vector<Assignment> parse_yaml_settings(const std::string& yaml, const std::string& source);
std::string to_yaml(const Settings& settings);

}  // namespace tidegate
