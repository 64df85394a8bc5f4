#include <tidegate/models/report/detail/html.hpp>
#include <tidegate/models/report/detail/numbers.hpp>
#include <tidegate/models/report/detail/sections.hpp>
#include <tidegate/models/report/detail/time_axis.hpp>

namespace tidegate::page {
namespace {

std::string split_table(const std::vector<Report::Part>& parts) {
  std::vector<std::string> ends;
  std::vector<Row> rows{{{"Part"}, {"From"}, {"To"}, {"Windows"}}};
  for (const Report::Part& part : parts) {
    if (part.start.empty()) continue;
    ends.insert(ends.end(), {part.start, part.end});
    rows.push_back({{part.name}, {}, {}, {whole(part.windows)}});
  }
  if (ends.empty()) return "";
  ends = times_in_words(ends);
  for (size_t i = 0; i < ends.size(); ++i) rows[1 + i / 2][1 + i % 2].text = ends[i];
  return table(rows, "split");
}

}  // namespace

std::string data_notes(const Report& report) {
  return bullets(report.notes) +
         introduced(
             "The data was split by time. A window is one example: a stretch of the past and the values "
             "that followed it.",
             split_table(report.parts));
}

std::string facts(const Report& report) {
  std::string entries;
  for (const auto& [label, value] : report.facts)
    entries += text_element("dt", label) + text_element("dd", value);
  return entries.empty() ? "" : element("dl", entries);
}

}  // namespace tidegate::page
