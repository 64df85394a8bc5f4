#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/column_names.hpp>
#include <tidegate/datasets/detail/limits.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/number_text.hpp>

namespace tidegate::detail {
namespace {

std::optional<double> parse_bound(std::string_view text, double if_empty) {
  return trimmed(text).empty() ? if_empty : parse_plain_number(trimmed(text));
}

std::optional<Limits> parse_range(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const auto low = parse_bound(text.substr(0, colon), Limits().low);
  const auto high = parse_bound(text.substr(colon + 1), Limits().high);
  return low && high && *low <= *high ? std::optional(Limits{*low, *high}) : std::nullopt;
}

}  // namespace

std::vector<Limits> parse_limits(const Table& table, const std::vector<std::string>& entries) {
  const ColumnNames names(table);
  std::vector<Limits> limits(table.columns.size());
  for (const std::string& entry : entries) {
    for (std::string_view rest = entry; !rest.empty();) {
      // A column's name may hold commas, so an item ends at the first comma after its "=".
      const std::string_view item = rest.substr(0, rest.find(',', rest.find('=')));
      const size_t equals = item.rfind('=');
      const auto range =
          equals == std::string_view::npos ? std::nullopt : parse_range(item.substr(equals + 1));
      if (!range)
        refuse("--limits '{}' must be COLUMN=LOW:HIGH with LOW at most HIGH; either may be left out.", entry);
      limits[names.require(item.substr(0, equals), "--limits")] = *range;
      rest.remove_prefix(std::min(rest.size(), item.size() + 1));
    }
  }
  return limits;
}

}  // namespace tidegate::detail
