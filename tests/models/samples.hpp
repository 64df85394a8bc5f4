#pragma once

#include <cmath>

#include <tidegate/models/fit.hpp>
#include <tidegate/tests/datasets/samples.hpp>

namespace tidegate::testing {

/// Settings from "key=value" words, on top of a small, quick task on the CPU.
inline Settings quick_settings(const std::string& words = "") {
  std::istringstream text(
      "model=bigru target=y horizon=4 lookback=12 hidden=8 head_width=8 epochs=2 batch_size=32 threads=2 "
      "device=cpu " +
      words);
  std::vector<Assignment> assignments;
  for (std::string word; text >> word;) assignments.push_back(parse_assignment(word));
  return make_settings(assignments);
}

/// Hourly load with gaps, a second number, a boolean and a category. Rows from `changed_from` on are
/// unrelated.
inline std::string load_file(int rows = 400, int changed_from = 1'000'000) {
  return hourly("y,x,open,sky", rows, [=](int row) {
    if (row >= changed_from)
      return fmt::format("{},{},true,fog", row % 9 == 0 ? "NA" : wiggle_text(row), -7 * wiggle(row));
    const double load = 50 + 20 * std::sin(row * 0.2618) + wiggle(row);
    const bool missing = row % 37 == 6 || row % 37 == 7 || (row > 100 && row < 108);
    return fmt::format("{},{},{},{}", missing ? "NA" : fmt::format("{:.3f}", load),
                       row % 29 == 3 ? "" : wiggle_text(row + 1), row % 24 > 8,
                       std::array{"sun", "rain", "snow"}[wiggle(row) % 3]);
  });
}

inline FitResult fit_text(const std::string& text, const std::string& words = "",
                          const FitObserver& observer = {}) {
  return fit(parse_table(text), quick_settings(words), observer);
}

/// Every model, and every option that changes a model's shape.
inline std::vector<std::string> zoo_variants() {
  std::vector<std::string> variants;
  for (const std::string& name : model_names()) variants.push_back("model=" + name);
  variants.insert(
      variants.end(),
      {"model=bigru layers=2 readout=last_position recurrent_dropout=0.2 head=linear loss=huber",
       "model=gru readout=mean anchor=mean ridge=false segment=5 scaler=minmax loss=mse",
       "model=bigru readout=attention anchor=none ridge=false calendar=false scaler=robust loss=pinball",
       "model=attention_gru attention=dot downsample=true loss=mixed optimizer=sgd",
       "model=segment_gru loss=quantile gap=2 segment=3",
       "model=seq2seq loss=gaussian anchor=mean strategy=recursive gap=1",
       "model=cnn_bigru kernel=4 conv_layers=1 target=y,x",
       "model=segment_gru target=all layers=2 hidden=7 segment=3",
       "model=mlp target=y,x loss=quantile anchor=last_and_spread transform=log gap=3 season=5 layers=2",
       "model=mlp head=mlp anchor=recent_mean transform=root ridge=false level_noise=0.3",
       "model=gated_mlp target=y,x anchor=none lookback=2", "model=gated_mlp features=none lookback=1",
       "model=ridge transform=log", "model=structural transform=root target=y,x gap=2 season=5",
       "model=cycle_linear target=y,x loss=quantile gap=2 segment=5",
       "model=auto loss=gaussian strategy=recursive calendar=false lookback=auto",
       "model=seq2seq strategy=recursive target=y,x", "model=lstm layers=2 strategy=recursive lookback=1",
       "model=transformer_bigru segment=2 heads=2 encoder_layers=1 lookback=2"});
  return variants;
}

}  // namespace tidegate::testing
