#pragma once

#include <string>
#include <vector>

namespace tidegate {

/// An interval around some forecasts.
struct Band {
  double level;  ///< in percent
  std::vector<double> low, high;

  bool operator==(const Band&) const = default;
};

/// One target of one series at consecutive times, in its own units. What is unknown is NaN.
struct Trace {
  /// The series is empty for a plain file.
  std::string series, target;
  /// ISO 8601, or step numbers.
  std::vector<std::string> times;
  std::vector<double> actual, forecast;
  /// Narrowest first.
  std::vector<Band> bands;
};

}  // namespace tidegate
