#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tidegate {

// In a list of columns, each entry is a whole column name (commas included) or a comma list of names.

/// How to read a file. What is left empty is worked out from the file.
struct ReadOptions {
  std::vector<std::string> time;     ///< The time columns, or {"none"} for row order.
  std::string time_format;           ///< "day-first", "month-first", "year-first" or a strptime pattern.
  std::string encoding = "utf-8";    ///< Any name that iconv knows.
  std::vector<std::string> missing;  ///< Further cells that mean "missing"; "none" keeps a seeming sentinel.
  std::string decimal;               ///< "point" or "comma", for a file whose numbers all look like 1,234.
  std::string sheet;                 ///< A workbook's sheet, by name; needed where several hold data.

  bool operator==(const ReadOptions&) const = default;
};

/// How to turn a table into a network's inputs.
struct DataOptions {
  std::vector<std::string> targets;   ///< {"all"} is every usable number column.
  std::vector<std::string> features;  ///< Empty is every other usable column; {"none"} is none.
  std::vector<std::string> categorical;
  std::vector<std::string> limits;  ///< "COLUMN=LOW:HIGH", either side optional.
  std::string scaler = "standard";  ///< "standard", "minmax" or "robust".
  bool calendar = true;
  std::vector<double> split = {0.7, 0.15, 0.15};  ///< Fractions, or row counts.
  std::vector<std::string> series;                ///< The columns that tell the series of a long table apart.
  std::vector<std::string> future;                ///< Columns that are known ahead.
  std::vector<std::string> angles;                ///< Directions in degrees.
  std::string timezone;                           ///< A name such as "Europe/Berlin".
  std::string holidays;                           ///< A file of dates, or "none"; empty to find them.
  bool spikes = false;                            ///< Whether spikes in the inputs are taken as missing.
  /// A fitted schema's holidays, which stand in for that file.
  std::vector<int64_t> holiday_dates;

  bool lists_holidays() const { return !holidays.empty() && holidays != "none"; }
};

}  // namespace tidegate
