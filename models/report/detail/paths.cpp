#include <tidegate/models/report/detail/paths.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tidegate::page {
namespace {

struct Point {
  long x, y;
};

Point point_at(const Frame& frame, size_t row, double value) {
  return {std::lround(kCanvas * frame.x(row)), std::lround(kCanvas * frame.y(value))};
}

/// A column that holds finite values: its rows from `first` to `last`, and those of its extremes.
struct Column {
  size_t first, last, least, greatest;
};

/// Stretches of neighbouring columns; one ranges from the least of `low` to the greatest of `high`.
std::vector<std::vector<Column>> stretches(std::span<const double> low, std::span<const double> high,
                                           size_t columns) {
  const size_t rows = std::min(low.size(), high.size());
  columns = std::min(columns, rows);
  std::vector<std::vector<Column>> found;
  size_t previous = 0;
  for (size_t row = 0; row < rows; ++row) {
    if (!std::isfinite(low[row]) || !std::isfinite(high[row])) continue;
    const size_t index = row * columns / rows;
    if (found.empty() || index > previous + 1) found.emplace_back();
    if (found.back().empty() || index > previous) found.back().push_back({row, row, row, row});
    previous = index;
    Column& column = found.back().back();
    column.last = row;
    if (low[row] < low[column.least]) column.least = row;
    if (high[row] >= high[column.greatest]) column.greatest = row;
  }
  return found;
}

/// Relative moves take half the bytes of absolute ones.
std::string polyline(const std::vector<Point>& points) {
  std::string path = fmt::format("M{} {}l", points[0].x, points[0].y);
  for (size_t i = 1; i < points.size(); ++i) {
    const long down = points[i].y - points[i - 1].y;
    path +=
        fmt::format("{}{}{}{}", i > 1 ? " " : "", points[i].x - points[i - 1].x, down < 0 ? "" : " ", down);
  }
  return points.size() == 1 ? path + "0 0" : path;
}

}  // namespace

double Frame::x(size_t row) const { return rows > 1 ? row / (rows - 1.0) : 0.5; }

double Frame::y(double value) const { return (high - std::clamp(value, low, high)) / (high - low); }

std::vector<Run> thinned(std::span<const double> values, size_t columns) {
  std::vector<Run> runs;
  for (const std::vector<Column>& stretch : stretches(values, values, columns)) {
    Run& run = runs.emplace_back();
    for (const Column& column : stretch) {
      run.push_back(std::min(column.least, column.greatest));
      if (column.least != column.greatest) run.push_back(std::max(column.least, column.greatest));
    }
  }
  return runs;
}

std::string line_path(const Frame& frame, std::span<const double> values) {
  std::string path;
  for (const Run& run : thinned(values, frame.columns)) {
    std::vector<Point> points;
    for (const size_t row : run) points.push_back(point_at(frame, row, values[row]));
    path += polyline(points);
  }
  return path;
}

std::string band_path(const Frame& frame, std::span<const double> low, std::span<const double> high) {
  std::string path;
  const std::vector<std::vector<Column>> found = stretches(low, high, frame.columns);
  for (const std::vector<Column>& stretch : found) {
    std::vector<Point> upper, lower;
    for (const Column& column : stretch) {
      const size_t middle = (column.first + column.last) / 2;
      upper.push_back(point_at(frame, middle, high[column.greatest]));
      lower.push_back(point_at(frame, middle, low[column.least]));
    }
    // One column has no area, so it becomes a bar: a broad one if it is the whole band.
    if (stretch.size() == 1) {
      const long half_width = found.size() == 1 ? kCanvas / 80 : kCanvas / 500;
      for (std::vector<Point>* edge : {&upper, &lower}) {
        const Point centre = edge->front();
        *edge = {{centre.x - half_width, centre.y}, {centre.x + half_width, centre.y}};
      }
    }
    upper.insert(upper.end(), lower.rbegin(), lower.rend());
    path += polyline(upper);
  }
  return path;
}

std::string dot_path(const Frame& frame, std::span<const double> values) {
  constexpr size_t kShortLine = 12, kMostDots = 40;
  const std::vector<Run> runs = thinned(values, frame.columns);
  std::string path;
  for (const Run& run : runs) {
    if (frame.rows > kShortLine && (run.size() > 1 || runs.size() > kMostDots)) continue;
    for (const size_t row : run) path += polyline({point_at(frame, row, values[row])});
  }
  return path;
}

std::string scatter_path(const Frame& frame, std::span<const double> values) {
  std::string path;
  for (size_t row = 0; row < values.size(); ++row) {
    if (std::isfinite(values[row])) path += polyline({point_at(frame, row, values[row])});
  }
  return path;
}

}  // namespace tidegate::page
