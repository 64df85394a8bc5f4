#include <tidegate/models/settings/settings.hpp>

#include <algorithm>
#include <sstream>

namespace tidegate {
namespace {

struct Preset {
  const char* name;
  const char* assignments;
};

/// Takes away all that tidegate adds by default.
constexpr const char* kLiteral =
    "features=none calendar=false floor_at_zero=false anchor=none ridge=false segment=1 epoch_windows=0 "
    "batch_size=64 scaler=standard head=linear loss=mse optimizer=adam learning_rate=1e-3 weight_decay=0 "
    "balance=false averaging=0 validation_windows=0 retrain=false clip_norm=0 plateau_patience=0 epochs=50 "
    "patience=10 ";

constexpr Preset kPresets[] = {
    {"bigru", "model=bigru lookback=72 horizon=24 hidden=64 layers=2 dropout=0.2"},
    {"pso_bigru",
     "model=bigru lookback=48 horizon=1 hidden=112 layers=2 dropout=0.21 head=mlp loss=huber optimizer=adamw "
     "learning_rate=7.4e-4 weight_decay=3.1e-5 clip_norm=1 plateau_patience=3 epochs=60 patience=8"},
    {"attention_gru",
     "model=attention_gru lookback=24 horizon=6 hidden=32 layers=1 recurrent_dropout=0.1 dropout=0.2 "
     "head=mlp "
     "head_width=64 scaler=minmax plateau_patience=8 min_learning_rate=1e-5 epochs=200 patience=20"},
    {"transformer_bigru",
     "model=transformer_bigru lookback=96 horizon=24 season=96 width=128 heads=4 encoder_layers=2 hidden=64 "
     "layers=1 dropout=0.1 scaler=robust loss=mixed quantile=0.9 clip_norm=1"},
};

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const Preset& preset : kPresets) names.emplace_back(preset.name);
  return names;
}

Settings preset_settings(const std::string& name) {
  Settings settings;
  assign(settings, {"preset", {name}});
  const auto* preset = std::ranges::find(kPresets, settings.preset, &Preset::name);
  if (preset == std::end(kPresets)) return settings;
  std::istringstream words(std::string(kLiteral) + preset->assignments);
  for (std::string word; words >> word;) assign(settings, parse_assignment(word));
  return settings;
}

}  // namespace tidegate
