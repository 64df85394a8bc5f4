#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/xlsx/sheet_reader.hpp>
#include <tidegate/datasets/detail/xlsx/workbook.hpp>

#include <filesystem>
#include <map>

namespace tidegate::detail {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLongestPartName = 255;

struct Link {
  std::string type;  ///< The last word of its URI, such as "worksheet".
  std::string part;
};

/// By id.
using Links = std::map<std::string, Link>;

/// The parts that a part refers to; "" is the archive itself.
Links links_of(Archive& archive, const fs::path& part) {
  const fs::path folder = part.parent_path();
  const std::string list = (folder / "_rels" / (part.filename().string() + ".rels")).string();
  Links links;
  if (!archive.has(list)) return links;
  archive.for_each(list, "Relationships", "Relationship", [&](pugi::xml_node node) {
    const std::string_view type = node.attribute("Type").value(), name = node.attribute("Target").value();
    // A link to another file may be of any length, and is never followed.
    if (folder.native().size() + name.size() > kLongestPartName) return true;
    links[node.attribute("Id").value()] = {std::string(type.substr(type.rfind('/') + 1)),
                                           (folder / name).lexically_normal().relative_path()};
    return true;
  });
  return links;
}

/// Empty if there is none.
std::string part_of_type(const Links& links, std::string_view type) {
  const auto link = std::ranges::find_if(links, [&](const auto& each) { return each.second.type == type; });
  return link == links.end() ? "" : link->second.part;
}

struct Tab {
  std::string name;
  std::string part;
  bool is_hidden = false;
};

std::vector<Tab> worksheets(Archive& archive, const std::string& workbook, const Links& links) {
  std::vector<Tab> tabs;
  archive.for_each(workbook, "sheets", "sheet", [&](pugi::xml_node node) {
    const auto is_id = [](pugi::xml_attribute attribute) { return local_name(attribute.name()) == "id"; };
    const auto link = links.find(node.find_attribute(is_id).value());
    if (link == links.end()) archive.refuse_damaged("a sheet has no part");
    const std::string_view state = node.attribute("state").as_string("visible");
    if (link->second.type == "worksheet")
      tabs.push_back({node.attribute("name").value(), link->second.part, state != "visible"});
    return true;
  });
  if (tabs.empty()) archive.refuse_damaged("it has no sheet of cells");
  return tabs;
}

std::string listed(const std::vector<Tab>& tabs) {
  constexpr size_t kListed = 12;
  std::vector<std::string_view> names;
  for (size_t i = 0; i < std::min(tabs.size(), kListed); ++i) names.emplace_back(tabs[i].name);
  return fmt::format("'{}'{}", fmt::join(names, "', '"), tabs.size() > kListed ? " and more" : "");
}

/// Spreadsheets do not tell names apart by letter case either.
Tab named_tab(const std::vector<Tab>& tabs, const std::string& name, const std::string& source) {
  auto tab = std::ranges::find(tabs, name, &Tab::name);
  if (tab == tabs.end()) {
    tab = std::ranges::find(tabs, lower_case(trimmed(name)),
                            [](const Tab& each) { return lower_case(trimmed(each.name)); });
  }
  if (tab == tabs.end())
    refuse("{} has no sheet '{}', which --sheet asks for. It has {}.", source, name, listed(tabs));
  return *tab;
}

Tab only_tab_of_data(const std::vector<Tab>& tabs, SheetReader& reader, const std::string& source) {
  if (tabs.size() == 1) return tabs[0];
  std::vector<Tab> filled = tabs;
  std::erase_if(filled, [&](const Tab& tab) { return !reader.holds_values(tab.part); });
  if (filled.empty()) refuse("{} has no numbers in any of its sheets: {}.", source, listed(tabs));
  if (filled.size() == 1) return filled[0];
  if (std::ranges::count(filled, false, &Tab::is_hidden) != 1)
    refuse("{} has several sheets with data: {}. Choose one with --sheet.", source, listed(filled));
  return *std::ranges::find(filled, false, &Tab::is_hidden);
}

int serial_of_1970(Archive& archive, const std::string& workbook) {
  constexpr int kDaysTo1904 = 1462;
  bool is_1904 = false;
  archive.for_each(workbook, "workbook", "workbookPr", [&](pugi::xml_node node) {
    is_1904 = node.attribute("date1904").as_bool();
    return true;
  });
  return kSerialOf1970 - (is_1904 ? kDaysTo1904 : 0);
}

}  // namespace

Sheet read_sheet(std::string head, std::istream& stream, const std::string& source, const std::string& name) {
  Archive archive(std::move(head), stream, source);
  const std::string workbook = part_of_type(links_of(archive, ""), "officeDocument");
  if (!workbook.ends_with(".xml") || workbook.starts_with("word/")) {
    refuse("{} is a zip archive, but no XLSX workbook. Unpack it, or save the data as XLSX or CSV.", source);
  }
  const Links links = links_of(archive, workbook);
  const std::vector<Tab> tabs = worksheets(archive, workbook, links);
  SheetReader reader(archive, part_of_type(links, "sharedStrings"), part_of_type(links, "styles"),
                     serial_of_1970(archive, workbook));
  const Tab tab = name.empty() ? only_tab_of_data(tabs, reader, source) : named_tab(tabs, name, source);
  Sheet sheet = reader.read(tab.part);
  if (name.empty() && tabs.size() > 1)
    sheet.notes.push_back(fmt::format("Read the sheet '{}' of {}; --sheet chooses.", tab.name, listed(tabs)));
  return sheet;
}

}  // namespace tidegate::detail
