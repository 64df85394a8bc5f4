#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tidegate::page {

/// Text that stays text, between tags and in quoted attributes.
std::string escaped(std::string_view text);

/// Wraps markup. The tag and the classes are never the user's.
std::string element(std::string_view tag, std::string_view markup, std::string_view classes = {});

// These take plain text, and escape it.
std::string text_element(std::string_view tag, std::string_view text, std::string_view classes = {});
std::string paragraph(std::string_view text, std::string_view classes = {});
/// Nothing without items.
std::string bullets(const std::vector<std::string>& items, std::string_view classes = {});

/// A paragraph of plain text and then the markup, or nothing without markup.
std::string introduced(std::string_view text, const std::string& markup);

/// Plain text, with an optional remark in small print below it.
struct Cell {
  std::string text, remark;
};
using Row = std::vector<Cell>;

/// The first row and the first column are headings.
std::string table(const std::vector<Row>& rows, std::string_view classes = {});

}  // namespace tidegate::page
