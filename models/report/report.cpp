#include <tidegate/models/report/report.hpp>

#include <fmt/format.h>

#include <tidegate/models/report/detail/html.hpp>
#include <tidegate/models/report/detail/numbers.hpp>
#include <tidegate/models/report/detail/sections.hpp>
#include <tidegate/models/report/detail/style.hpp>

namespace tidegate {
namespace {

struct Section {
  std::string_view id, heading;
  std::string (*body)(const Report&);
};

constexpr Section kSections[] = {
    {"verdict", "The verdict", page::verdict},
    {"forecast", "The forecast", page::forecasts},
    {"actuals", "Forecasts against what happened", page::forecasts_against_actuals},
    {"steps", "Error by step ahead", page::error_by_step},
    {"search", "How the settings were found", page::search},
    {"loss", "How training went", page::loss_curves},
    {"coverage", "Did the ranges hold?", page::coverage},
    {"data", "The data", page::data_notes},
    {"attention", "Where the model looked", page::attention},
    {"facts", "About this model", page::facts},
};

std::string title(const std::vector<std::string>& targets) {
  constexpr size_t kMostNamed = 3;
  std::string text = "Forecast";
  for (size_t i = 0; i < targets.size(); ++i) {
    if (i == kMostNamed) return fmt::format("{} and {} more", text, targets.size() - i);
    text += i == 0 ? " of " : i + 1 == targets.size() ? " and " : ", ";
    text += targets[i];
  }
  return text;
}

std::string subtitle(const Report& report) {
  std::vector<std::string> phrases;
  if (!report.source.empty()) phrases.push_back(report.source);
  if (report.series_count > 1) phrases.push_back(page::whole(report.series_count) + " series");
  if (report.horizon > 0) phrases.push_back(page::steps_in_words(report) + " ahead");
  return fmt::to_string(fmt::join(phrases, " · "));
}

}  // namespace

std::string render_html(const Report& report) {
  std::string sections;
  for (const Section& section : kSections) {
    const std::string body = section.body(report);
    if (body.empty()) continue;
    sections += fmt::format("<section id=\"{}\">{}{}</section>\n", section.id,
                            page::text_element("h2", section.heading), body);
  }
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src '{hash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<header><p class="brand">tidegate</p><h1>{title}</h1><p>{subtitle}</p></header>
<main>
{sections}</main>
</body>
</html>
)",
                     fmt::arg("hash", page::kStyleHash), fmt::arg("style", page::kStyleSheet),
                     fmt::arg("title", page::escaped(title(report.targets))),
                     fmt::arg("subtitle", page::escaped(subtitle(report))), fmt::arg("sections", sections));
}

}  // namespace tidegate
