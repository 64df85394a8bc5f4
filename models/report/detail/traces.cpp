#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <tidegate/models/report/detail/chart.hpp>
#include <tidegate/models/report/detail/html.hpp>
#include <tidegate/models/report/detail/numbers.hpp>
#include <tidegate/models/report/detail/sections.hpp>
#include <tidegate/models/report/detail/time_axis.hpp>

namespace tidegate::page {
namespace {

using Trace = Trace;

// A section's traces share these, so that the page stays small however many and long they are.
constexpr size_t kPathColumns = 6400, kTableCells = 1400;

double value_at(const std::vector<double>& values, size_t row) {
  return row < values.size() ? values[row] : NAN;
}

std::string name_of(const Trace& trace) {
  return trace.series.empty() ? trace.target : fmt::format("{} · {}", trace.series, trace.target);
}

std::string name_of(const Band& band) { return percent(band.level) + " range"; }

/// The first row with a forecast, or the end.
size_t forecast_start(const Trace& trace) {
  size_t row = 0;
  while (row < trace.times.size() && !std::isfinite(value_at(trace.forecast, row))) ++row;
  return row;
}

Chart chart_of(const Trace& trace, size_t traces) {
  Chart chart{.description = "Actual and forecast values of " + name_of(trace), .times = trace.times};
  chart.lines = {{"Forecast", "model", trace.forecast}, {"Actual", "actual", trace.actual}};
  for (const Band& band : trace.bands) chart.bands.push_back({name_of(band), band.low, band.high});
  const size_t paths = traces * (chart.lines.size() + chart.bands.size());
  chart.columns = std::clamp<size_t>(kPathColumns / paths, 1, chart.columns);
  return chart;
}

std::string titled(const Trace& trace, const Chart& chart) {
  const std::string drawing = draw(chart);
  if (drawing.empty()) return "";
  const std::vector<std::string> times = times_in_words(trace.times);
  const std::string period =
      times.size() == 1 ? times[0] : fmt::format("{} to {}", times.front(), times.back());
  return element("h3", escaped(name_of(trace)) + text_element("small", period)) + drawing;
}

std::string folded_numbers(const Trace& trace, size_t traces) {
  const size_t start = forecast_start(trace), steps = trace.times.size() - start;
  if (steps == 0) return "";
  const size_t shown = std::min(steps, kTableCells / traces / (2 + trace.bands.size()));
  Extent extent;
  extent.include(trace.forecast);
  std::vector<Row> rows{{{"Time"}, {"Forecast"}}};
  for (const Band& band : trace.bands) {
    rows[0].push_back({name_of(band)});
    extent.include(band.low);
    extent.include(band.high);
  }
  const std::vector<std::string> times = times_in_words(trace.times);
  for (size_t row = start; row < start + shown; ++row) {
    const auto number = [&](const std::vector<double>& values) {
      return figure(value_at(values, row), extent.high - extent.low);
    };
    rows.push_back({{times[row]}, {number(trace.forecast)}});
    for (const Band& band : trace.bands) {
      rows.back().push_back({fmt::format("{} to {}", number(band.low), number(band.high))});
    }
  }
  const std::string summary = shown == steps
                                  ? "The numbers"
                                  : fmt::format("The first {} of {} steps in numbers", shown, whole(steps));
  return element("details", text_element("summary", summary) + table(rows, "numbers"));
}

std::string forecast_introduction(const Report& report) {
  const auto has_forecast = [](const Trace& trace) { return any_finite(trace.forecast); };
  const auto found = std::ranges::find_if(report.forecasts, has_forecast);
  if (found == report.forecasts.end()) return "No forecast could be made, so this is the recent past alone.";
  std::string text = fmt::format("The recent past, then {} ahead.", steps_in_words(report));
  if (!found->bands.empty()) {
    text += fmt::format(" The {0} range is meant to hold the outcome {0} of the time.",
                        percent(found->bands[0].level));
  }
  const size_t all = report.series_count * report.targets.size();
  if (report.forecasts.size() < all) {
    text += fmt::format(" Shown here: {} of {} forecasts.", report.forecasts.size(), whole(all));
  }
  return text;
}

}  // namespace

std::string steps_in_words(const Report& report) {
  const std::string steps = whole(report.horizon) + (report.horizon == 1 ? " step" : " steps");
  return report.step.empty() || report.step == "1 step" ? steps : fmt::format("{} of {}", steps, report.step);
}

std::string forecasts(const Report& report) {
  std::string markup;
  for (const Trace& trace : report.forecasts) {
    Chart chart = chart_of(trace, report.forecasts.size());
    size_t known = trace.actual.size();
    while (known > 0 && !std::isfinite(trace.actual[known - 1])) --known;
    if (known > 0 && any_finite(trace.forecast)) chart.mark = {"Last known value", known - 1};
    markup += titled(trace, chart) + folded_numbers(trace, report.forecasts.size());
  }
  return introduced(forecast_introduction(report), markup);
}

std::string forecasts_against_actuals(const Report& report) {
  std::string markup;
  for (const Trace& trace : report.tests) markup += titled(trace, chart_of(trace, report.tests.size()));
  return introduced(fmt::format("The end of the test period. Each forecast runs {} ahead from what was known "
                                "when it was made, and then the next takes over.",
                                steps_in_words(report)),
                    markup);
}

}  // namespace tidegate::page
