#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tidegate {

/// ASCII letters in lower case; other bytes unchanged.
std::string lower_case(std::string_view text);

/// " Did you mean 'x'?" for the candidate nearest to a misspelt name, or nothing when none is near.
std::string suggestion(std::string_view name, std::span<const std::string> candidates);

}  // namespace tidegate
