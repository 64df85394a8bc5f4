#pragma once

// What fitting one model and fitting a blend have in common.

#include <tidegate/models/fit.hpp>

namespace tidegate {

/// Throws InputError if some part of the data holds no window of that lookback, or no label.
Windows checked_windows(const Dataset& data, int lookback);

/// An untrained network with its windows, or a fitted baseline. Throws InputError if the data is too short.
Trained set_up(const Settings& settings, const Tables& tables);
Trained set_up(Model model, const Dataset& data);

/// How far a second training reaches.
enum class Through { validation, all_rows };

/// The same recipe on more windows, for as many epochs as validated best. It keeps the calibration.
/// Nothing, if training did not finish.
std::optional<Model> train_again(Trained& trained, const Tables& tables, Through through,
                                 const TrainingObserver& observer, const Model* start);

/// The baselines with ridge solved again through the validation part. Beside a model that has learnt from
/// that part, the verdict would otherwise credit the model with what more rows did. A ridge among
/// the `members` of a blend of these very baselines has been solved so already.
Baselines retrained(Baselines baselines, std::span<const Member> members = {});

}  // namespace tidegate
