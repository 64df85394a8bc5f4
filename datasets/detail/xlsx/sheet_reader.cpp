#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/layout.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/number_text.hpp>
#include <tidegate/datasets/detail/xlsx/sheet_reader.hpp>

#include <charconv>
#include <map>
#include <numeric>
#include <utility>

namespace tidegate::detail {
namespace {

pugi::xml_node child(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node node) { return local_name(node.name()) == name; });
}

/// Characters that XML cannot hold are written as _x000D_, and a "_" that would look so as _x005F_.
std::string unescaped(std::string_view text) {
  constexpr size_t kLength = 7;
  std::string result;
  for (size_t start = 0; (start = text.find("_x00")) != std::string_view::npos;) {
    const std::string_view escape = text.substr(start, kLength);
    unsigned code = 0;
    const bool is_escape = escape.size() == kLength && escape.back() == '_' &&
                           std::from_chars(&escape[2], &escape.back(), code, 16).ptr == &escape.back() &&
                           code < 0x80;
    result += text.substr(0, is_escape ? start : start + 1);
    if (is_escape && code != '\0' && code != '\r') result += static_cast<char>(code);
    text.remove_prefix(start + (is_escape ? kLength : 1));
  }
  return result.append(text);
}

/// Plain text, or runs in several fonts. A guide to its pronunciation is no part of it.
std::string string_text(pugi::xml_node item) {
  std::string text = child(item, "t").child_value();
  for (const pugi::xml_node run : item) {
    if (local_name(run.name()) == "r") text += child(run, "t").child_value();
  }
  return std::string(trimmed(unescaped(text)));
}

/// A program that writes formulas and does not compute them leaves no value. An empty string is one.
bool is_uncomputed_formula(pugi::xml_node cell) {
  return child(cell, "f") && *child(cell, "v").child_value() == '\0' &&
         std::string_view(cell.attribute("t").value()) != "str";
}

/// Renumbers the columns without the empty ones, so that a stray cell far to the right costs one column.
void close_up_columns(Sheet& sheet) {
  std::vector<int> used_up_to(Sheet::kMostColumns);
  for (const uint16_t column : sheet.columns) used_up_to[column] = 1;
  std::partial_sum(used_up_to.begin(), used_up_to.end(), used_up_to.begin());
  for (uint16_t& column : sheet.columns) column = used_up_to[column] - 1;
  sheet.width = used_up_to.back();
}

}  // namespace

SheetReader::SheetReader(Archive& archive, const std::string& strings_part, const std::string& styles_part,
                         int serial_of_1970)
    : archive_(archive), serial_of_1970_(serial_of_1970) {
  if (archive.has(strings_part)) read_strings(strings_part);
  if (!styles_part.empty()) read_styles(styles_part);
}

void SheetReader::read_strings(const std::string& part) {
  archive_.for_each(part, "sst", "si", [&](pugi::xml_node item) {
    strings_ += string_text(item);
    string_starts_.push_back(static_cast<uint32_t>(strings_.size()));
    return true;
  });
}

void SheetReader::read_styles(const std::string& part) {
  std::map<int, NumberFormat> custom;
  archive_.for_each(part, "numFmts", "numFmt", [&](pugi::xml_node format) {
    custom[format.attribute("numFmtId").as_int()] = parse_format(format.attribute("formatCode").value());
    return true;
  });
  archive_.for_each(part, "cellXfs", "xf", [&](pugi::xml_node style) {
    const int id = style.attribute("numFmtId").as_int();
    formats_.push_back(custom.contains(id) ? custom[id] : built_in_format(id));
    return true;
  });
}

std::string SheetReader::shared_string(std::string_view index) {
  const double number = parse_plain_number(index).value_or(-1);
  if (number < 0 || number + 1 >= string_starts_.size()) archive_.refuse_damaged("a cell's text is lost");
  const auto start = string_starts_.begin() + static_cast<std::ptrdiff_t>(number);
  // Many cells may name one long string.
  archive_.check_size(shared_bytes_ += start[1] - start[0]);
  return strings_.substr(start[0], start[1] - start[0]);
}

std::string SheetReader::text_of(pugi::xml_node cell) {
  const std::string_view type = cell.attribute("t").as_string("n");
  if (type == "inlineStr") return string_text(child(cell, "is"));
  const std::string_view value = trimmed(child(cell, "v").child_value());
  if (value.empty()) return "";
  if (type == "s") return shared_string(value);
  if (type == "b") return value == "1" || value == "true" ? "TRUE" : "FALSE";
  if (type == "e") return "#N/A";
  const auto number = type == "n" ? parse_plain_number(value) : std::nullopt;
  if (!number) return unescaped(value);
  const size_t style = cell.attribute("s").as_uint();
  return stored_number_text(*number, style < formats_.size() ? formats_[style] : NumberFormat(),
                            serial_of_1970_);
}

/// From the letters of a reference such as "AB12". A cell without one follows the previous.
int SheetReader::column_of(pugi::xml_node cell, int previous) const {
  int from_one = 0;
  for (const char* letter = cell.attribute("r").value(); is_letter(*letter); ++letter)
    from_one = std::min(from_one * 26 + *letter % 32, Sheet::kMostColumns + 1);
  const int column = from_one == 0 ? previous + 1 : from_one - 1;
  if (column >= Sheet::kMostColumns) archive_.refuse_damaged("a cell lies beyond the last column");
  return column;
}

bool SheetReader::holds_values(const std::string& part) {
  const auto has_value = [&](pugi::xml_node cell) {
    return child(cell, "f") || is_value(kind_of(text_of(cell)));
  };
  bool found = false;
  archive_.for_each(part, "sheetData", "row", [&](pugi::xml_node row) {
    found = row.find_child(has_value);
    return !found;
  });
  return found;
}

Sheet SheetReader::read(const std::string& part) {
  Sheet sheet{.serial_of_1970 = serial_of_1970_};
  uint64_t text_bytes = 0;
  int64_t uncomputed = 0;
  int first_uncomputed_row = 0;
  int number = 0;
  archive_.for_each(part, "sheetData", "row", [&](pugi::xml_node row) {
    const int previous = std::exchange(number, row.attribute("r").as_int(number + 1));
    if (number <= previous || number == INT32_MAX) archive_.refuse_damaged("its rows are out of order");
    int column = -1;
    int filled_cells = 0;
    for (const pugi::xml_node cell : row) {
      if (local_name(cell.name()) != "c") continue;
      column = column_of(cell, column);
      const std::string text = text_of(cell);
      if (text.empty()) {
        if (is_uncomputed_formula(cell) && uncomputed++ == 0) first_uncomputed_row = number;
        continue;
      }
      // 1e300 is written out in full.
      archive_.check_size(text_bytes += text.size());
      sheet.cells.push_back(text);
      sheet.columns.push_back(static_cast<uint16_t>(column));
      ++filled_cells;
    }
    if (filled_cells > 0) sheet.rows.push_back({number, filled_cells});
    return true;
  });
  close_up_columns(sheet);
  // In a table an empty cell takes as much room as a number.
  archive_.check_size(sheet.rows.size() * sheet.width * sizeof(double));
  if (uncomputed > 0) {
    const std::string message = fmt::format(
        "{} holds {} without a saved value, first in row {}. Open it in a spreadsheet and save it again",
        archive_.source(), counted(uncomputed, "formula"), first_uncomputed_row);
    // A row of totals is harmless; a column of formulas is the data.
    if (2 * uncomputed > std::ssize(sheet.rows)) refuse("{}.", message);
    sheet.notes.push_back(message + "; until then such a cell is missing.");
  }
  return sheet;
}

}  // namespace tidegate::detail
