#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include <tidegate/models/report/detail/chart.hpp>
#include <tidegate/models/report/detail/html.hpp>
#include <tidegate/models/report/detail/numbers.hpp>
#include <tidegate/models/report/detail/paths.hpp>
#include <tidegate/models/report/detail/sections.hpp>

namespace tidegate::page {
namespace {

/// The share of the weight that would have to move to make every row even.
double unevenness(std::span<const double> weights, size_t times) {
  double distance = 0;
  for (const double weight : weights) distance += std::abs(weight - 1.0 / times);
  return distance / 2 * times / weights.size();
}

std::string weight_line(const Report& report) {
  std::vector<double> shares = report.attention;
  for (double& share : shares) share *= 100;
  const std::vector<double> even(shares.size(), 100.0 / shares.size());
  return draw(Chart{.description = "Attention weights over the recent past",
                    .times = report.attention_times,
                    .lines = {{"Weight, in %", "model", shares}, {"If all counted alike", "baseline1", even}},
                    .includes_zero = true});
}

/// The weights on a grid small enough to draw. A cell keeps the greatest of those that it covers.
struct Grid {
  size_t rows, columns;
  std::vector<double> cells;
};

Grid pooled(std::span<const double> weights, size_t steps, size_t times) {
  constexpr size_t kMostRows = 24, kMostColumns = 72;
  Grid grid{std::min(steps, kMostRows), std::min(times, kMostColumns)};
  grid.cells.resize(grid.rows * grid.columns);
  for (size_t i = 0; i < steps * times; ++i) {
    double& cell =
        grid.cells[i / times * grid.rows / steps * grid.columns + i % times * grid.columns / times];
    if (std::isfinite(weights[i])) cell = std::max(cell, weights[i]);
  }
  return grid;
}

std::string heat_map(const Report& report, size_t steps) {
  constexpr size_t kShades = 6;
  const Grid grid = pooled(report.attention, steps, report.attention_times.size());
  // Against its own peak, an even map would look strong everywhere.
  const double darkest =
      std::max(*std::ranges::max_element(grid.cells), std::min(2.2 / report.attention_times.size(), 1.0));
  const auto shade_of = [&](double weight) {
    return std::min<size_t>(kShades * weight / darkest, kShades - 1);
  };
  const auto edge = [](size_t index, size_t count) { return index * kCanvas / count; };

  std::array<std::string, kShades> paths;
  for (size_t row = 0; row < grid.rows; ++row) {
    const std::span<const double> cells = std::span(grid.cells).subspan(row * grid.columns, grid.columns);
    for (size_t start = 0, end = 0; start < cells.size(); start = end) {
      const size_t shade = shade_of(cells[start]);
      while (end < cells.size() && shade_of(cells[end]) == shade) ++end;
      paths[shade] += fmt::format("M{0} {1}H{2}V{3}H{0}", edge(start, grid.columns), edge(row, grid.rows),
                                  edge(end, grid.columns), edge(row + 1, grid.rows));
    }
  }

  Plot plot{"Attention weights by step ahead", report.attention_times, "The past that was read"};
  plot.levels = {{0.5 / steps, "Step 1"}, {1 - 0.5 / steps, whole(steps)}};
  for (size_t shade = 0; shade < kShades; ++shade) {
    plot.drawing += svg_path(fmt::format("area cells shade{}", shade), paths[shade]);
  }
  plot.legend = legend_key("area shade0", "Little or no weight") +
                legend_key(fmt::format("area shade{}", kShades - 1), "Much weight");
  return draw(plot);
}

}  // namespace

std::string attention(const Report& report) {
  constexpr double kNearlyUniform = 0.1;
  const size_t times = report.attention_times.size();
  if (times == 0 || report.attention.size() < times || !any_finite(report.attention)) return "";
  std::string markup = paragraph(
      "The attention that the first forecast paid to each moment of the past. It shows where the model "
      "looked, "
      "not what caused the outcome.");
  if (unevenness(report.attention, times) < kNearlyUniform) {
    markup +=
        bullets({"These weights are nearly uniform: the model averages over the past rather than picking "
                 "out moments, so read nothing into their small differences."},
                "caveats");
  }
  const size_t steps = report.attention.size() / times;
  return markup + (steps == 1 ? weight_line(report) : heat_map(report, steps));
}

}  // namespace tidegate::page
