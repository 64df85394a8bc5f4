#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/sentinel.hpp>
#include <tidegate/datasets/detail/statistics.hpp>

#include <fmt/format.h>

namespace tidegate::detail {
namespace {

bool is_round_code(double value) {
  const double size = std::abs(value);
  const bool all_nines = size >= 99 && fmt::format("{}", size).find_first_not_of("9.") == std::string::npos;
  const bool is_integer_limit = size == 32767 || size == 32768 || size == 65535;
  // A positive 100 or 1000 is more often a capacity than a code.
  return all_nines || is_integer_limit || (value < 0 && std::fmod(size, 100) == 0);
}

}  // namespace

std::optional<Sentinel> find_sentinel(const std::vector<double>& observed, const ReadOptions& options) {
  const auto says_none = [](const std::string& value) { return lower_case(value) == "none"; };
  if (observed.empty() || std::ranges::any_of(options.missing, says_none)) return std::nullopt;
  const auto [lowest, highest] = std::ranges::minmax(observed);
  for (const double code : {lowest, highest}) {
    if (!is_round_code(code)) continue;
    std::vector<double> rest = observed;
    const size_t count = std::erase(rest, code);
    if (count < std::max<size_t>(3, observed.size() / 2000) || rest.empty()) continue;
    const auto [low, high] = std::ranges::minmax(rest);
    // Real peaks reach far above the rest, so a high code must stand further off than a low one.
    const bool is_far = code < low ? low - code > 2 * deviation_of(rest) : code - high > high - low;
    const bool is_only_negative = code < 0 && low >= 0;
    if ((is_far || is_only_negative) && low < high) return Sentinel{code, static_cast<int>(count)};
  }
  return std::nullopt;
}

}  // namespace tidegate::detail
