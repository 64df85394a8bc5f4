#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/split.hpp>

#include <algorithm>
#include <cmath>

namespace tidegate {

Split split_rows(int rows, const std::vector<double>& parts) {
  using detail::refuse;
  const bool is_valid = parts.size() == 3 && parts[0] > 0 && parts[1] >= 0 && parts[2] >= 0;
  const double sum = is_valid ? parts[0] + parts[1] + parts[2] : 0;
  const bool are_fractions = std::abs(sum - 1) < 1e-6;
  const bool are_counts = std::ranges::all_of(parts, [](double part) { return part == std::floor(part); });
  if (!is_valid || !(are_fractions || are_counts)) {
    refuse(
        "--split must be three fractions that add up to 1, such as 0.7,0.15,0.15, or three row counts, not "
        "{}.",
        fmt::join(parts, ","));
  }
  if (!are_fractions) {
    if (sum > rows)
      refuse("--split asks for {} rows, but the series has {}. Lower the counts, or give fractions.", sum,
             rows);
    const auto train_end = static_cast<int>(parts[0]);
    const auto validation_end = static_cast<int>(parts[0] + parts[1]);
    return {{0, train_end}, {train_end, validation_end}, {validation_end, static_cast<int>(sum)}};
  }
  // In floating point, 0.7 * 90 is just under 63.
  const auto share = [&](double fraction) { return static_cast<int>(fraction * rows + 1e-6); };
  const int train_end = std::clamp(share(parts[0]), std::min(1, rows), rows);
  const int validation_end = parts[2] == 0 ? rows : std::min(rows, train_end + share(parts[1]));
  return {{0, train_end}, {train_end, validation_end}, {validation_end, rows}, parts};
}

}  // namespace tidegate
