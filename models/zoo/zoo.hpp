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
};

/// A batch of windows, scaled and relative to their level.
struct NetworkInput {
  Tensor numbers;                  ///< [batch, lookback, numbers]
  std::vector<Tensor> categories;  ///< each [batch, lookback]
  Tensor future;                   ///< [batch, horizon, future_columns]; empty when there are none
};

struct NetworkOutput {
  Tensor forecast;  ///< [batch, horizon, targets]
  /// [batch, 1 or horizon, positions], if the network attends. The last position ends at the origin.
  Tensor attention;
  Index steps_per_position = 1;
};

struct Network {
  /// The layer that gives the forecast, so that it can be started at zero.
  Linear last_layer;
  std::function<NetworkOutput(const NetworkInput&)> forward;
};

/// Makes a network's layers, and returns the function that joins them.
using MakeNetwork = Network(Parameters&, const ModelSettings&, const NetworkSize&);

MakeNetwork make_gru, make_attention_gru, make_transformer_bigru, make_cnn_bigru, make_seq2seq,
    make_segment_gru, make_lstm;

/// The networks, then the baselines.
std::vector<std::string> model_names();
/// Null for a baseline.
MakeNetwork* find_network(const std::string& name);

/// Throws InputError, naming the settings, for sizes that the model cannot work with.
void check_architecture(const Settings& settings);

}  // namespace tidegate
