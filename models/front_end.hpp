#pragma once

#include <tidegate/models/model.hpp>
#include <tidegate/models/settings/declarations.hpp>

namespace tidegate {

// From what a user typed to settings, alike for the command line, C and Python.

/// As make_settings, but on top of the settings of a model that train.init names, and validated.
Settings fit_settings(std::vector<Assignment> assignments);

/// How to read data for a saved model, and where to compute. Throws InputError for any other setting.
Settings settings_for(const Model& model, const std::vector<Assignment>& assignments);

/// Whether a setting says how to read a file, which may differ from one file to the next.
bool is_about_reading(const Setting& setting);

}  // namespace tidegate
