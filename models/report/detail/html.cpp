#include <tidegate/models/report/detail/html.hpp>

#include <fmt/core.h>

namespace tidegate::page {

std::string escaped(std::string_view text) {
  std::string markup;
  for (const char letter : text) {
    switch (letter) {
      case '&': markup += "&amp;"; break;
      case '<': markup += "&lt;"; break;
      case '>': markup += "&gt;"; break;
      case '"': markup += "&quot;"; break;
      case '\'': markup += "&#39;"; break;
      // HTML forbids most control characters, and shows the rest as a space.
      default: markup += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return markup;
}

std::string element(std::string_view tag, std::string_view markup, std::string_view classes) {
  if (classes.empty()) return fmt::format("<{0}>{1}</{0}>", tag, markup);
  return fmt::format("<{0} class=\"{2}\">{1}</{0}>", tag, markup, classes);
}

std::string text_element(std::string_view tag, std::string_view text, std::string_view classes) {
  return element(tag, escaped(text), classes);
}

std::string paragraph(std::string_view text, std::string_view classes) {
  return text_element("p", text, classes);
}

std::string bullets(const std::vector<std::string>& items, std::string_view classes) {
  std::string markup;
  for (const std::string& item : items) markup += text_element("li", item);
  return items.empty() ? "" : element("ul", markup, classes);
}

std::string introduced(std::string_view text, const std::string& markup) {
  return markup.empty() ? "" : paragraph(text) + markup;
}

std::string table(const std::vector<Row>& rows, std::string_view classes) {
  std::string head, body;
  for (const Row& row : rows) {
    const bool is_head = head.empty();
    std::string cells;
    for (const Cell& cell : row) {
      const std::string remark = cell.remark.empty() ? "" : text_element("small", cell.remark);
      cells += element(is_head || cells.empty() ? "th" : "td", escaped(cell.text) + remark);
    }
    (is_head ? head : body) += element("tr", cells);
  }
  return element("div", element("table", element("thead", head) + element("tbody", body), classes), "sheet");
}

}  // namespace tidegate::page
