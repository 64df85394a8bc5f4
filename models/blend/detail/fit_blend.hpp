#pragma once

#include <tidegate/models/detail/second_training.hpp>

namespace tidegate {

/// Trains the candidates of an auto model, and weighs them on the validation windows. From a `start`, its
/// members go on training and keep their weights. It fits the `baselines` if it needs them and they are null.
Trained fit_blend(const Settings& settings, const Tables& tables, const FitObserver& observer,
                  const Model* start, std::shared_ptr<const Baselines> baselines);

/// What was chosen, and why.
std::string describe_choice(const Trained& blend);

/// train_again for each member, with the same weights in the blend.
std::optional<Model> train_members_again(Trained& blend, const Tables& tables, Through through,
                                         const TrainingObserver& observer, const Model* start);

}  // namespace tidegate
