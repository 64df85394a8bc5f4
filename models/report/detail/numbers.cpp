#include <tidegate/models/report/detail/numbers.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tidegate::page {
namespace {

constexpr std::string_view kUnknown = "–";

/// The place of the leading digit: 0 for units, -1 for tenths. Zero has none, and counts as units.
int leading_place(double value) {
  return value == 0 ? 0 : static_cast<int>(std::floor(std::log10(std::abs(value)) + 1e-12));
}

std::string fixed(double value, int decimals) {
  std::string text = fmt::format("{:.{}f}", std::abs(value), std::max(decimals, 0));
  for (size_t end = std::min(text.find('.'), text.size()); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  const bool is_negative = value < 0 && text.find_first_of("123456789") != std::string::npos;
  return fmt::format("{}{}", is_negative ? "−" : "", text);
}

/// Digits down to `last_place`. Where numbers of this `size` would be a row of zeros, they are given in
/// millions or billions, or with an exponent.
std::string down_to(double value, int last_place, double size) {
  if (!std::isfinite(value)) return std::string(kUnknown);
  const auto in_units_of = [&](int place) { return fixed(value / std::pow(10, place), place - last_place); };
  const int place = leading_place(size), unit = place / 3 * 3;
  if (place < -4 || place >= 12) {
    if (std::abs(value) < std::numeric_limits<double>::min()) return "0";
    return fmt::format("{}e{}", in_units_of(leading_place(value)), whole(leading_place(value)));
  }
  if (unit >= 6 && last_place >= unit - 3) return in_units_of(unit) + (unit == 6 ? 'M' : 'B');
  return in_units_of(0);
}

double round_step(double at_least) {
  const double power = std::pow(10, leading_place(at_least));
  for (const int multiple : {1, 2, 5}) {
    if (multiple * power >= at_least * (1 - 1e-9)) return multiple * power;
  }
  return 10 * power;
}

}  // namespace

std::string whole(int64_t value) { return fixed(static_cast<double>(value), 0); }

std::string figure(double value) { return figure(value, value); }

std::string figure(double value, double spread) {
  if (!std::isfinite(value)) return std::string(kUnknown);
  const double size = std::max(std::abs(value), std::abs(spread));
  const bool varies = std::isfinite(spread) && std::abs(spread) > 1e-7 * size;
  return varies ? down_to(value, leading_place(spread) - 3, size)
                : down_to(value, leading_place(value) - 3, value);
}

std::string percent(double value) {
  if (!std::isfinite(value)) return std::string(kUnknown);
  std::string text = down_to(value, std::max(leading_place(value) - 3, -1), std::max(std::abs(value), 1.0));
  if (text.ends_with(".0")) text.resize(text.size() - 2);
  return text + '%';
}

void Extent::include(double value) {
  if (!std::isfinite(value)) return;
  low = std::min(low, value);
  high = std::max(high, value);
}

void Extent::include(std::span<const double> values) {
  for (const double value : values) include(value);
}

bool any_finite(std::span<const double> values) {
  return std::ranges::any_of(values, [](double value) { return std::isfinite(value); });
}

std::vector<ValueTick> value_ticks(Extent extent) {
  // Beyond these, a range or a step would overflow or vanish.
  constexpr double kLargest = 1e300, kSmallest = 1e-300;
  if (extent.empty()) extent.include(0.0);
  double low = std::clamp(extent.low, -kLargest, kLargest),
         high = std::clamp(extent.high, -kLargest, kLargest);
  const double size = std::max(std::abs(low), std::abs(high));
  if (size < kSmallest) {
    low = 0;
    high = 1;
  } else if (high - low < 1e-9 * size) {
    low -= size / 10;
    high += size / 10;
  }
  const double step = round_step((high - low) / 5), slack = 1e-9;
  const auto first = static_cast<int64_t>(std::floor(low / step + slack));
  const auto last = static_cast<int64_t>(std::ceil(high / step - slack));
  std::vector<ValueTick> ticks;
  for (int64_t i = first; i <= last; ++i) {
    const double value = i * step, farthest = std::max(-first, last) * step;
    ticks.push_back({value, i == 0 ? "0" : down_to(value, leading_place(step), farthest)});
  }
  return ticks;
}

}  // namespace tidegate::page
