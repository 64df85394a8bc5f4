#pragma once

#include <string>
#include <string_view>

namespace tidegate::detail {

/// What a cell's number format says that the number is.
struct NumberFormat {
  enum class Shows { number, date, clock };

  Shows shows = Shows::number;
  bool has_fraction_of_second = false;
};

NumberFormat built_in_format(int id);

/// From a code such as "dd.mm.yyyy hh:mm" or "#,##0.00".
NumberFormat parse_format(std::string_view code);

/// A stored number as the text of a cell: an ISO date, a time of day, or the exact number.
std::string stored_number_text(double number, NumberFormat format, int serial_of_1970);

}  // namespace tidegate::detail
