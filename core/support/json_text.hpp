#pragma once

// What a JSON parser lets through and its reader cannot take.

#include <algorithm>
#include <cmath>
#include <string>

#include <tidegate/core/support/error.hpp>
#include <tidegate/core/support/size_limits.hpp>

namespace tidegate {

/// Of a text in JSON or in YAML's brackets, valid or not.
struct JsonOutline {
  explicit JsonOutline(std::string_view text) {
    int64_t open = 0;
    bool is_quoted = false;
    for (size_t i = 0; i < text.size(); ++i) {
      const char sign = text[i];
      is_quoted ^= sign == '"';
      if (is_quoted) {
        i += sign == '\\';
      } else if (sign == '[' || sign == '{') {
        depth = std::max(depth, ++open);
      } else {
        open -= open > 0 && (sign == ']' || sign == '}');
        keys += sign == ':';
      }
    }
  }

  int64_t depth = 0;
  int64_t keys = 0;
};

/// A tree is copied and printed by recursion, and each of its levels takes far more than its bracket.
inline std::string_view within_nesting(std::string_view text, const std::string& source) {
  if (JsonOutline(text).depth <= kMostNesting) return text;
  throw InputError(source + " is nested deeper than the limit of " + std::to_string(kMostNesting) +
                   " levels.");
}

/// A plain conversion would cut off a fraction, and is undefined for a huge number.
template <class Json>
int64_t whole_number(const Json& value, double low, double high) {
  const double number = value.is_number() ? value.template get<double>() : NAN;
  if (number >= low && number <= high && number == std::floor(number)) return static_cast<int64_t>(number);
  throw InputError("a count is no whole number, or is out of range");
}

}  // namespace tidegate
