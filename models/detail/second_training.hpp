#pragma once

#include <tidegate/models/fit.hpp>

namespace tidegate {

/// How far a second training reaches.
enum class Through { validation, all_rows };

/// The same recipe on more windows, for a time that follows from the best epoch. It keeps the calibration.
/// A network that starts afresh takes `extra_epochs` more, within train.epochs. Nothing, if training did not
/// finish.
std::optional<Model> train_again(Trained& trained, const Tables& tables, Through through,
                                 const TrainingObserver& observer, const Model* start, int extra_epochs = 0);

/// The baselines with ridge solved again through the validation part. Beside a model that has learnt from
/// that part, the verdict would otherwise credit the model with what more rows did. A ridge among
/// the `members` of a blend of these very baselines has been solved so already.
Baselines retrained(Baselines baselines, std::span<const Member> members = {});

}  // namespace tidegate
