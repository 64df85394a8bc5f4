#pragma once

// Going on training a saved model, as --init asks.

#include <tidegate/models/fit.hpp>

namespace tidegate {

/// Throws InputError if the settings differ from the saved model's in more than how it is trained.
Model load_start(const Settings& settings);

/// The table as the saved model reads it. Where it has enough rows that the model has not seen, validation
/// and test are the settings' shares of those alone, so that the rest of them are learnt from. `settings`
/// gets that split, and the model's holidays.
Tables prepare_continuation(const Model& start, const Table& table, Settings& settings);

/// Gives an untrained model the saved one's weights and calibration, and keeps it from tests on what that has
/// seen.
void take_over(const Model& start, const Dataset& data, Trained& trained);

}  // namespace tidegate
