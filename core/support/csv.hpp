#pragma once

#include <iomanip>
#include <sstream>
#include <string>

namespace tidegate {

/// A user's text as a CSV cell: quoted where needed, and with an apostrophe before anything that a
/// spreadsheet would run as a formula.
inline std::string csv_text(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(text.begin(), '\'');
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::ostringstream cell;
  cell << std::quoted(text, '"', '"');
  return cell.str();
}

}  // namespace tidegate
