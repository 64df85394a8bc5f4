#pragma once

#include <tidegate/datasets/options.hpp>
#include <tidegate/datasets/timeline.hpp>

#include <limits>
#include <map>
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

/// How one column of one series is scaled: scaled = (x - offset) / scale.
struct Scale {
  double offset = 0;
  double scale = 1;
  double deviation = 1;  ///< The population deviation in original units; 1 for a constant column.
  bool never_negative = false;

  bool operator==(const Scale&) const = default;
};

/// One input of a network, with what was fitted for it on the training part.
struct InputColumn {
  enum class Kind { target, number, boolean, category, future, calendar };
  /// What is made of the file's cells. `label` and `mark` are 1 where the cell is the vocabulary's one entry;
  /// an empty cell is missing for a label and 0 for a mark. Only `value` is scaled.
  enum class Form { value, truth, sine, cosine, label, mark };

  std::string name;  ///< The file's column, or such as "wind_sin" and "sky=rain" for what is made of one.
  Kind kind = Kind::number;
  // As in Scale. In a long table these are over all series, and each series has a Scale of its own.
  double offset = 0;
  double scale = 1;
  double deviation = 1;
  bool never_negative = false;
  Limits limits;
  std::vector<std::string> vocabulary;  ///< Entry i has slot i + 1; slot 0 is unseen or missing.
  /// The mean at each position in the season: in original units, or scaled in a long table.
  std::vector<double> fill_profile;
  std::string source;  ///< The file's column; empty for the calendar.
  Form form = Form::value;

  int slots() const { return static_cast<int>(vocabulary.size()) + 1; }

  bool operator==(const InputColumn&) const = default;
};

/// "target", "number", "boolean", "category" or "calendar".
std::string_view kind_name(InputColumn::Kind kind);

/// All that is needed to prepare new data exactly as the training data was.
struct Schema {
  /// In input order: targets, features (numbers, booleans, angles), categories, future, calendar.
  std::vector<InputColumn> columns;
  Step step;
  ReadOptions read_options;
  std::vector<std::string> series;  ///< The id columns of a long table.
  /// By series name, a scale for each column before the calendar. A series that is not here is scaled from
  /// its first rows.
  std::map<std::string, std::vector<Scale>> series_scales;
  std::string scaler = "standard";
  std::string timezone;
  std::vector<Time> holidays;  ///< Local midnights, in order.
  bool spikes = false;
  /// For rows without dates: none, or the training part's period and then any longer one.
  std::vector<int> found_seasons;

  int width() const { return static_cast<int>(columns.size()); }
  int count(InputColumn::Kind kind) const;
  int target_count() const { return count(InputColumn::Kind::target); }
  std::vector<int> seasons() const { return step.has_calendar() ? step.seasons() : found_seasons; }
  /// The steps in a week if a day has several, or in the longer of two seasons that were found; else 0.
  int week() const;
  /// `options` with its targets, features, categorical, angles, future and series set to the file columns
  /// that give these inputs again.
  DataOptions resolved(DataOptions options = {}) const;

  std::string to_json() const;
  /// Throws InputError for anything that to_json cannot have written.
  static Schema from_json(std::string_view text);

  bool operator==(const Schema&) const = default;
};

}  // namespace tidegate
