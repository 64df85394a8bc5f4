#pragma once

#include <tidegate/core/support/error.hpp>
#include <tidegate/datasets/windows.hpp>
#include <tidegate/tests/support/catch.hpp>

#include <fmt/format.h>

#include <ctime>
#include <functional>
#include <string>
#include <vector>

namespace tidegate::testing {

inline constexpr std::time_t kHour = 3600;
inline constexpr std::time_t kDay = 24 * kHour;
inline constexpr std::time_t kMonday = 1'704'067'200;  // 2024-01-01

/// A Unix time as the C library writes it, which shares no code with the reader.
inline std::string written(std::time_t time, const char* pattern = "%Y-%m-%dT%H:%M:%S") {
  std::tm fields{};
  gmtime_r(&time, &fields);
  char text[100];
  return {text, std::strftime(text, sizeof text, pattern, &fields)};
}

inline std::string csv(const std::string& header, int rows, const std::function<std::string(int)>& line) {
  std::string text = header + "\n";
  for (int row = 0; row < rows; ++row) text += line(row) + "\n";
  return text;
}

/// An hourly file from kMonday on: a time column, then `columns`.
inline std::string hourly(const std::string& columns, int rows,
                          const std::function<std::string(int)>& cells) {
  return csv("time," + columns, rows,
             [&](int row) { return written(kMonday + row * kHour) + "," + cells(row); });
}

/// Whole numbers from 0 to 22 that follow neither the row nor the clock.
inline int wiggle(int row) { return row * row % 23; }
inline std::string wiggle_text(int row) { return std::to_string(wiggle(row)); }

inline Dataset prepared(const std::string& text, DataOptions options = {}, const ReadOptions& read = {},
                        Reach reach = {2}) {
  if (options.targets.empty()) options.targets = {"y"};
  return prepare(parse_table(text, read), options, reach);
}

inline const Series& only(const Dataset& data) {
  REQUIRE(data.series.size() == 1);
  return data.series[0];
}

/// The history of a plain file's one target.
inline std::vector<double> observed_rows(const Dataset& data) {
  return {data.observed.begin(), data.observed.begin() + only(data).rows.end};
}

inline float input(const Dataset& data, int row, int column) {
  return data.inputs.at(row * data.width() + column);
}

inline double unscaled(const Dataset& data, int row, int column) {
  return input(data, row, column) * data.schema.columns[column].scale + data.schema.columns[column].offset;
}

/// A window as a gather kernel reads it.
inline std::vector<float> gather(const Dataset& data, int origin, int lookback) {
  std::vector<float> window;
  for (int back = lookback - 1; back >= 0; --back) {
    const int row = back < kTailSteps ? data.tail_row(origin) + kTailSteps - 1 - back : origin - back;
    for (int column = 0; column < data.width(); ++column) window.push_back(input(data, row, column));
  }
  return window;
}

template <typename Columns>
std::string names_of(const Columns& columns) {
  std::string names;
  for (const auto& column : columns) names += (names.empty() ? "" : " ") + column.name;
  return names;
}

inline std::string joined(const std::vector<std::string>& notes) {
  return fmt::format("{}", fmt::join(notes, "\n"));
}

/// The message of the InputError that an action throws.
inline std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

inline std::string read_refusal(const std::string& text, const ReadOptions& options = {}) {
  return refusal([&] { parse_table(text, options); });
}

inline std::string fit_refusal(const std::string& text, const DataOptions& options = {}) {
  return refusal([&] { prepared(text, options); });
}

}  // namespace tidegate::testing

using namespace tidegate;
using namespace tidegate::testing;
