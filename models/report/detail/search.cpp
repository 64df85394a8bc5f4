#include <fmt/core.h>

#include <tidegate/models/report/detail/chart.hpp>
#include <tidegate/models/report/detail/html.hpp>
#include <tidegate/models/report/detail/sections.hpp>
#include <tidegate/models/report/detail/time_axis.hpp>

namespace tidegate::page {

std::string search(const Report& report) {
  const Report::Search& search = report.search;
  if (search.dimensions.empty()) return "";
  std::vector<Row> rows{{{"Setting"}, {"Untuned"}, {"Winner"}}};
  for (const auto& [name, range, untuned, winner] : search.dimensions)
    rows.push_back({{name, range}, {untuned}, {winner}});

  const std::vector<std::string> trials = counted(search.fitness.size());
  const Chart chart{.description = "Fitness by trial",
                    .times = trials,
                    .time_title = "Trials",
                    .lines = {{"Best so far", "model", search.best},
                              {"Trials that were trained to their end", "baseline1", search.fitness, true}},
                    .mark = Chart::Mark{"The winner", search.winner}};
  return paragraph(search.summary + " " + search.verdict) + table(rows) +
         paragraph(
             "Both were trained again, on the training and validation periods together, before the test.",
             "aside") +
         introduced(
             fmt::format("Fitness is the {} on the validation period, in scaled units, plus a small charge "
                         "for size. Lower is better. Trials that fell behind were pruned: stopped early. The "
                         "test period played no part in the choice.",
                         search.measure),
             draw(chart));
}

}  // namespace tidegate::page
