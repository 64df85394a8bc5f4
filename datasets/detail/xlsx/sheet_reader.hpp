#pragma once

#include <tidegate/datasets/detail/xlsx/archive.hpp>
#include <tidegate/datasets/detail/xlsx/number_formats.hpp>
#include <tidegate/datasets/detail/xlsx/sheet.hpp>

#include <string>
#include <vector>

namespace tidegate::detail {

/// Turns a sheet's XML into the text of its cells, with the strings and styles that all sheets share.
class SheetReader {
 public:
  /// The name of a part that the workbook lacks is empty.
  SheetReader(Archive& archive, const std::string& strings_part, const std::string& styles_part,
              int serial_of_1970);

  /// Whether any cell is a number, a time or a formula. A sheet of remarks has none.
  bool holds_values(const std::string& part);
  Sheet read(const std::string& part);

 private:
  void read_strings(const std::string& part);
  void read_styles(const std::string& part);
  std::string text_of(pugi::xml_node cell);
  std::string shared_string(std::string_view index);
  int column_of(pugi::xml_node cell, int previous) const;

  Archive& archive_;
  int serial_of_1970_;
  std::string strings_;
  std::vector<uint32_t> string_starts_{0};
  uint64_t shared_bytes_ = 0;          ///< Handed out so far.
  std::vector<NumberFormat> formats_;  ///< By style.
};

}  // namespace tidegate::detail
