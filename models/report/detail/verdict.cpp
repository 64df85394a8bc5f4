#include <fmt/core.h>

#include <tidegate/models/report/detail/html.hpp>
#include <tidegate/models/report/detail/numbers.hpp>
#include <tidegate/models/report/detail/sections.hpp>

namespace tidegate::page {
namespace {

std::string baseline_in_words(std::string_view name) {
  if (name.starts_with("naive")) return "repeats the last value";
  if (name.starts_with("seasonal")) return "repeats the last season";
  return name.starts_with("ridge") ? "a linear formula" : "a baseline";
}

std::string score_table(const Report& report) {
  if (report.scores.empty()) return "";
  std::vector<Row> rows{{{"Method"},
                         {"Average miss", "MAE"},
                         {"Large misses", "RMSE"},
                         {"Miss in %", "sMAPE"},
                         {"Relative miss", "MASE"}}};
  for (const Report::Scores& scores : report.scores) {
    rows.push_back({{scores.name, rows.size() == 1 ? "this model" : baseline_in_words(scores.name)},
                    {figure(scores.mae)},
                    {figure(scores.rmse)},
                    {percent(scores.smape)},
                    {figure(scores.mase)}});
  }
  return paragraph(
             "The model and the baselines, simple methods that it should beat, were tested on the same "
             "period, which none of them had learnt from. Lower is better in every column.") +
         table(rows, "scores") +
         paragraph(
             fmt::format("MAE is the average distance between forecast and outcome, in {}. RMSE is alike, "
                         "but counts large misses more. sMAPE gives the miss as a share of the value's "
                         "size. MASE is below 1 where the miss is smaller than that of repeating the last "
                         "season in the training period.",
                         error_unit(report)),
             "aside");
}

std::string banner(const Report& report) {
  if (report.verdict.empty() && report.scores.empty()) return "";
  const auto [style, headline] = report.scores.empty() ? std::pair("banner", "Not tested")
                                 : report.beats_baselines
                                     ? std::pair("banner good", "Better than the baselines")
                                     : std::pair("banner poor", "No better than the baselines");
  return element("div", text_element("strong", headline) + paragraph(report.verdict), style);
}

}  // namespace

std::string verdict(const Report& report) {
  return banner(report) + bullets(report.caveats, "caveats") + score_table(report);
}

std::string error_unit(const Report& report) {
  if (report.scaled) return "standard deviations of the training period";
  return report.targets.size() == 1 ? "the units of " + report.targets[0] : "the target's own units";
}

}  // namespace tidegate::page
