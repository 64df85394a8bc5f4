#pragma once

#include <tidegate/datasets/options.hpp>
#include <tidegate/datasets/timeline.hpp>

#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace tidegate {

/// The values that are physically possible.
struct Limits {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  bool operator==(const Limits&) const = default;
};

/// One input of a network, with what was fitted for it on the training part.
struct InputColumn {
  enum class Kind { target, number, boolean, category, calendar };

  std::string name;
  Kind kind = Kind::number;
  double offset = 0;  ///< scaled = (x - offset) / scale
  double scale = 1;
  double deviation = 1;  ///< The population deviation in original units; 1 for a constant column.
  bool never_negative = false;
  Limits limits;
  std::vector<std::string> vocabulary;  ///< Entry i has slot i + 1; slot 0 is unseen or missing.
  std::vector<double> fill_profile;     ///< The mean at each position in the season, in original units.

  int slots() const { return static_cast<int>(vocabulary.size()) + 1; }

  bool operator==(const InputColumn&) const = default;
};

/// All that is needed to prepare new data exactly as the training data was.
struct Schema {
  /// In input order: targets, features (numbers and booleans), categories, calendar.
  std::vector<InputColumn> columns;
  Step step;
  ReadOptions read_options;

  int width() const { return static_cast<int>(columns.size()); }
  int count(InputColumn::Kind kind) const;
  int target_count() const { return count(InputColumn::Kind::target); }

  std::string to_json() const;
  /// Throws InputError for anything that to_json cannot have written.
  static Schema from_json(std::string_view text);

  bool operator==(const Schema&) const = default;
};

}  // namespace tidegate
