#pragma once

#include <tidegate/datasets/schema.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tidegate::detail {

// What one cell means, in a table and in a stream. No look at a valid cell allocates.

/// The user's --missing values, and the usual words. A number matches however it is spelt: -200 is also
/// -200,0.
class MissingValues {
 public:
  MissingValues(const std::vector<std::string>& values, char decimal_mark);

  bool has(double number) const { return std::ranges::contains(numbers_, number); }
  bool has(std::string_view cell) const;

 private:
  std::vector<std::string> words_;
  std::vector<double> numbers_;
};

/// The degrees of a compass point for an angle, and otherwise 0 or 1 for a boolean.
std::optional<double> word_as_number(std::string_view word, InputColumn::Form form, bool takes_booleans);
/// What a word is that is neither.
std::string_view why_no_number(InputColumn::Form form);

inline bool is_within(Limits limits, double value) { return value >= limits.low && value <= limits.high; }

/// The value, or the sine or cosine of so many degrees.
double in_form(double value, InputColumn::Form form);

inline void add_to_mean(double term, double& mean, int32_t& count) {
  mean = ++count == 1 ? term : mean + (term - mean) / count;
}

/// "rain." and "rain" are one category.
std::string_view without_full_stop(std::string_view label);

bool equals_in_lower_case(std::string_view text, std::string_view lower);

}  // namespace tidegate::detail
