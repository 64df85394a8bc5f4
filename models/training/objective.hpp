#pragma once

#include <tidegate/layers/losses.hpp>
#include <tidegate/models/training/batches.hpp>

namespace tidegate {

/// The name of the loss that validation goes by.
inline const std::string& monitored(const TrainSettings& train) {
  return train.monitor == "loss" ? train.loss : train.monitor;
}
/// A loss by its name. For one that also learns widths, the part that judges the forecast alone.
Loss point_loss(const std::string& name, const TrainSettings& train, const Tensor& forecast,
                const Tensor& actual, const Tensor& weights = {});
/// The loss that the settings name, for one pass of the model over a batch.
Loss training_loss(const Model& model, const Batches& batches);
/// The monitored error, over the whole horizon.
Loss validation_loss(const Model& model, const Batches& batches);

}  // namespace tidegate
