#pragma once

#include <span>

#include <tidegate/models/settings/settings.hpp>

namespace tidegate {

/// One setting that a search varies.
struct Dimension {
  enum class Kind { real, integer, choice };

  /// In full, as "model.hidden".
  std::string key;
  Kind kind = Kind::real;
  /// Both are included.
  double low = 0, high = 0;
  bool log = false;
  std::vector<std::string> choices;

  /// The value at a place from 0 to 1. Integers and choices have bins of equal width, and a real is rounded
  /// to about a thousandth of its range, so that near neighbours are one trial.
  std::string value_at(double place) const;
  /// "16 to 192", "0.0001 to 0.005, log" or "one of final, mean".
  std::string range() const;
};

using Space = std::vector<Dimension>;

/// Width, layers, learning rate, dropout and weight decay.
Space default_space();

/// From lines such as `hidden: {low: 16, high: 192}`, with `log: true` if wanted, and `readout: [final,
/// mean]`. `source` names the document in errors. Throws InputError.
Space parse_space(const std::string& yaml, const std::string& source = "The space");

/// Throws InputError for a space that cannot be searched, whatever the data.
void validate(const Space& space);

/// The settings at a position in the unit cube.
std::vector<Assignment> values_at(const Space& space, std::span<const double> position);

/// "hidden=64 layers=2"
std::string describe(const std::vector<Assignment>& values);

}  // namespace tidegate
