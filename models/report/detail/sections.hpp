#pragma once

#include <tidegate/models/report/report.hpp>

namespace tidegate::page {

// Each returns the markup under a section's heading, or nothing where there is nothing to show.
std::string verdict(const Report& report);
std::string forecasts(const Report& report);
std::string forecasts_against_actuals(const Report& report);
std::string error_by_step(const Report& report);
std::string search(const Report& report);
std::string loss_curves(const Report& report);
std::string coverage(const Report& report);
std::string data_notes(const Report& report);
std::string attention(const Report& report);
std::string facts(const Report& report);

/// The horizon as plain text: "24 steps of 1 hour".
std::string steps_in_words(const Report& report);
/// What MAE and RMSE are measured in, as plain text.
std::string error_unit(const Report& report);

}  // namespace tidegate::page
