#pragma once

#include <tidegate/models/settings/settings.hpp>

namespace tidegate {

/// As parse_yaml_settings, but a key without a value is an error, where that leaves the setting as it is.
std::vector<Assignment> parse_yaml_without_blanks(const std::string& yaml, const std::string& source);

}  // namespace tidegate
