#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tidegate::detail {

struct Quantity {
  double value = 0;
  std::string_view unit;  ///< What follows the number, such as "kW" or "%"; never a currency sign.
};

/// A finite number as programs write it, and nothing else.
std::optional<double> parse_plain_number(std::string_view text);

/// Ends a number that a workbook stores as one, such as "1.234e0": its point is the decimal mark, whatever
/// the mark of the numbers that people typed around it.
inline constexpr std::string_view kExactSuffix = "e0";

std::string exact_number_text(double number);
bool is_exact_number(std::string_view text);

/// A number as people write it: with thousands marks, a currency sign, a unit or an accountant's minus.
std::optional<Quantity> parse_quantity(std::string_view text, char decimal_mark);

/// Whether the cell is empty or one of the usual ways to say "no value".
bool is_missing_word(std::string_view cell);

/// True, false, yes or no in any letter case.
std::optional<bool> parse_boolean(std::string_view cell);

}  // namespace tidegate::detail
