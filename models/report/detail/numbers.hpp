#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace tidegate::page {

/// With thousands marks: "12,345".
std::string whole(int64_t value);
/// Four significant digits or the whole part, and a dash for what is not finite.
std::string figure(double value);
/// As many digits as tell apart the values of a column that varies by `spread`.
std::string figure(double value, double spread);
/// At most one decimal: "80%", "97.5%".
std::string percent(double value);

/// The least and the greatest of the finite values seen.
struct Extent {
  double low = std::numeric_limits<double>::infinity(), high = -low;

  void include(double value);
  void include(std::span<const double> values);
  bool empty() const { return low > high; }
};

bool any_finite(std::span<const double> values);

struct ValueTick {
  double value;
  std::string label;
};

/// Two to seven ascending multiples of 1, 2 or 5 times a power of ten, which enclose the extent.
std::vector<ValueTick> value_ticks(Extent extent);

}  // namespace tidegate::page
