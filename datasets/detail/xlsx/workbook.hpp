#pragma once

#include <tidegate/datasets/detail/xlsx/sheet.hpp>

#include <istream>
#include <string>

namespace tidegate::detail {

/// Reads the sheet of that name from an XLSX file or, without a name, the only visible one that holds
/// numbers. `head` is what has already been taken from the stream.
Sheet read_sheet(std::string head, std::istream& stream, const std::string& source, const std::string& name);

}  // namespace tidegate::detail
