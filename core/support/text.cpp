#include <tidegate/core/support/text.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

namespace tidegate {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != to[j - 1])});
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string suggestion(std::string_view name, std::span<const std::string> candidates) {
  const std::string wanted = lower_case(name);
  size_t best_distance = std::max<size_t>(2, name.size() / 3) + 1;
  std::string best;
  for (const std::string& candidate : candidates) {
    const std::string lower = lower_case(candidate);
    // A name that is part of a longer one ("hidden" for "model.hidden") is a near miss too.
    const bool is_part = wanted.size() > 2 && lower.contains(wanted);
    const size_t distance = std::min(edit_distance(wanted, lower), is_part ? 2 : best_distance);
    if (distance < best_distance) {
      best_distance = distance;
      best = " Did you mean '" + candidate + "'?";
    }
  }
  return best;
}

}  // namespace tidegate
