#pragma once

#include <tidegate/layers/gru.hpp>
#include <tidegate/layers/linear.hpp>
#include <tidegate/optim/train_step.hpp>

namespace tidegate::testing {

/// The parts of a real training run at a small size: gathered windows, a stacked BiGRU, both kinds of
/// dropout, a two-layer head, weighted labels and clipped AdamW.
struct SmallForecaster {
  static constexpr Index kBatch = 20, kBatches = 8, kLookback = 6, kHorizon = 3, kColumns = 2;

  explicit SmallForecaster(const kernels::BackendPtr& backend, uint32_t dropout_seed = 0)
      : weights(place(parameters.trainable(), backend)),
        step(weights, huber_loss(forecast, labels, 1, label_weights),
             {{.optimizer = Optimizer::adamw, .weight_decay = 0.01, .clip_norm = 1}, 0.01, dropout_seed}) {
    for (size_t i = 0; i < rows.size(); ++i) rows[i] = static_cast<int32_t>(kLookback + i);
    step.write(feed, rows);
    step.write(label_weights, std::vector<float>(label_weights.count(), 1));
  }

  std::vector<float> stored_weights() const {
    weights->store();
    std::vector<float> all;
    for (const Tensor& tensor : parameters.trainable())
      std::ranges::copy(tensor.values(), std::back_inserter(all));
    return all;
  }

  Parameters parameters{1};
  std::vector<int32_t> rows = std::vector<int32_t>(kBatch * kBatches);
  IndexFeed feed{kBatch, kBatches};
  Tensor table = constant({200, kColumns}, parameters.random().uniform_values(200 * kColumns));
  Gru body{parameters, "gru", {kColumns, 17, 2, true, 0.2, 0.1}};
  Linear hidden{parameters, "hidden", body.width(), 9}, head{parameters, "head", 9, kHorizon};
  Tensor history = gather_windows(table, feed, {-kLookback, kLookback, 0, kColumns});
  Tensor forecast = head(dropout(hidden(body(history).last, Activation::gelu), 0.1));
  Tensor labels = select(gather_windows(table, feed, {0, kHorizon, 0, 1}), 2, 0);
  Tensor label_weights = placeholder({kBatch, kHorizon});
  WeightsPtr weights;
  TrainStep step;
};

}  // namespace tidegate::testing
