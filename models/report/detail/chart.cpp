#include <tidegate/models/report/detail/chart.hpp>

#include <fmt/core.h>

#include <cmath>

#include <tidegate/models/report/detail/html.hpp>
#include <tidegate/models/report/detail/numbers.hpp>
#include <tidegate/models/report/detail/paths.hpp>
#include <tidegate/models/report/detail/time_axis.hpp>

namespace tidegate::page {
namespace {

/// The least width of a plot, in pixels, in each of the style sheet's two layouts.
constexpr int kNarrowPlot = 240, kWidePlot = 520;

std::string time_axis(std::span<const std::string> times, int width, std::string_view layout) {
  const Frame frame{.rows = times.size()};
  std::string markup;
  for (const TimeTick& tick : time_ticks(times, width)) {
    const std::string at = fmt::format("{:.2f}%", 100 * frame.x(tick.row));
    markup += fmt::format(R"(<line class="tick" x1="{0}" x2="{0}" y1="100%" y2="102%"/>)", at);
    const auto add_label = [&](const std::string& text, int drop) {
      if (text.empty()) return;
      markup += fmt::format(R"(<text x="{}" y="100%" dy="{}">{}</text>)", at, drop, escaped(text));
    };
    add_label(tick.label, 20);
    add_label(tick.context, 36);
  }
  return element("g", markup, layout);
}

Extent extent_of(const Chart& chart) {
  Extent extent;
  for (const Chart::Line& line : chart.lines) extent.include(line.values);
  for (const Chart::Band& band : chart.bands) {
    extent.include(band.low);
    extent.include(band.high);
  }
  return extent;
}

void add_lines(Plot& plot, const Frame& frame, const std::vector<Chart::Line>& lines) {
  std::string drawing;
  for (const Chart::Line& line : lines) {
    const std::span<const double> values = line.values.first(std::min(line.values.size(), frame.rows));
    if (!any_finite(values)) continue;
    const std::string classes = "line " + line.style;
    if (line.scattered) {
      drawing.insert(0, svg_path(classes + " dots", scatter_path(frame, values)));
      plot.legend += legend_key(classes + " dots", line.name);
      continue;
    }
    drawing.insert(0, svg_path(frame.rows > 300 ? classes + " dense" : classes, line_path(frame, values)) +
                          svg_path(classes + " dots", dot_path(frame, values)));
    plot.legend += legend_key(classes, line.name);
  }
  plot.drawing += drawing;
}

void add_bands(Plot& plot, const Frame& frame, const std::vector<Chart::Band>& bands) {
  for (size_t i = 0; i < bands.size(); ++i) {
    const Chart::Band& band = bands[i];
    const std::string data =
        band_path(frame, band.low.first(std::min(band.low.size(), frame.rows)), band.high);
    if (data.empty()) continue;
    const std::string classes = fmt::format("area shade{}", i < 2 ? 3 - i : 1);
    plot.drawing.insert(0, svg_path(classes, data));
    plot.legend += legend_key(classes, band.name);
  }
}

}  // namespace

std::string svg_path(std::string_view classes, std::string_view data) {
  return data.empty() ? "" : fmt::format(R"(<path class="{}" d="{}"/>)", classes, data);
}

std::string legend_key(std::string_view classes, std::string_view name) {
  const char* sample = classes.starts_with("area") ? "M0 0h22v12H0"
                       : classes == "mark"         ? "M11 0v12"
                       : classes.ends_with("dots") ? "M11 6h0"
                                                   : "M1 6h20";
  return element("span", fmt::format(R"(<svg width="22" height="12" aria-hidden="true">{}</svg>{})",
                                     svg_path(classes, sample), escaped(name)));
}

// Only the drawing is stretched. Labels are placed in percent, so they keep their size on any screen.
std::string draw(const Plot& plot) {
  std::string grid, labels, gutter;
  for (const Plot::Level& level : plot.levels) {
    const std::string at = fmt::format("{:.2f}%", 100 * level.y);
    grid += fmt::format(R"(<line class="grid" x2="100%" y1="{0}" y2="{0}"/>)", at);
    labels += fmt::format(R"(<text x="-8" y="{}" dy="4">{}</text>)", at, escaped(level.label));
    // An invisible copy makes the browser leave room for the widest label.
    gutter += text_element("div", level.label);
  }
  const std::string svg =
      fmt::format(R"(<svg class="plot" role="img" aria-label="{0}">{1})"
                  R"(<svg viewBox="0 0 {2} {2}" preserveAspectRatio="none">{3}</svg>{4}{5}{6}</svg>)",
                  escaped(plot.description), grid, kCanvas, plot.drawing, element("g", labels, "levels"),
                  time_axis(plot.times, kNarrowPlot, "narrow"), time_axis(plot.times, kWidePlot, "wide"));
  const std::string title = plot.time_title.empty() ? "" : paragraph(plot.time_title, "time-title");
  return element("figure",
                 element("figcaption", plot.legend) + element("div", gutter, "gutter") + svg + title);
}

std::string draw(const Chart& chart) {
  Extent extent = extent_of(chart);
  if (extent.empty() || chart.times.empty()) return "";
  if (chart.includes_zero) extent.include(0.0);
  const std::vector<ValueTick> ticks = value_ticks(extent);
  const Frame frame{chart.times.size(), ticks.front().value, ticks.back().value, chart.columns};

  Plot plot{chart.description, chart.times, chart.time_title};
  for (const ValueTick& tick : ticks) plot.levels.push_back({frame.y(tick.value), tick.label});
  add_lines(plot, frame, chart.lines);
  add_bands(plot, frame, chart.bands);
  if (chart.mark && chart.mark->row < frame.rows) {
    const long x = std::lround(kCanvas * frame.x(chart.mark->row));
    plot.drawing += svg_path("mark", fmt::format("M{} 0v{}", x, kCanvas));
    plot.legend += legend_key("mark", chart.mark->name);
  }
  return draw(plot);
}

}  // namespace tidegate::page
