#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tidegate::page {

/// Lines and bands over consecutive times. Names are plain text; a style is a class of style.css.
struct Chart {
  struct Line {
    std::string name, style;
    std::span<const double> values;
    /// A dot for each value, with nothing between them.
    bool scattered = false;
  };
  struct Band {
    std::string name;
    std::span<const double> low, high;
  };
  /// An upright rule through one row.
  struct Mark {
    std::string name;
    size_t row;
  };

  /// For those who cannot see the chart.
  std::string description;
  std::span<const std::string> times;
  std::string time_title;
  /// The first is drawn on top.
  std::vector<Line> lines;
  /// Narrowest first.
  std::vector<Band> bands;
  std::optional<Mark> mark;
  bool includes_zero = false;
  /// About the widest plot's pixels.
  size_t columns = 800;
};

/// The figure with its legend, or nothing if there is no finite value to draw.
std::string draw(const Chart& chart);

/// What every chart shares: the axes around a drawing on the canvas of paths.hpp.
struct Plot {
  struct Level {
    double y;  ///< from 0 at the top to 1
    std::string label;
  };

  std::string description;
  std::span<const std::string> times;
  std::string time_title;
  std::vector<Level> levels;
  /// Markup.
  std::string legend, drawing;
};

std::string draw(const Plot& plot);
std::string svg_path(std::string_view classes, std::string_view data);
/// One entry of a legend, with a sample of the line or area that these classes give.
std::string legend_key(std::string_view classes, std::string_view name);

}  // namespace tidegate::page
