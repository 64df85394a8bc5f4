#include <tidegate/datasets/dataset.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/series_groups.hpp>
#include <tidegate/datasets/detail/spacing.hpp>

namespace tidegate {

const Series& Dataset::series_of(int row) const {
  return *std::ranges::upper_bound(series.begin(), series.end() - 1, row, {},
                                   [](const Series& each) { return each.block.end; });
}

Time Dataset::parse_time(std::string_view typed) const { return detail::best_clock(series).parse(typed); }

TimeSpan Dataset::span(Part part) const {
  std::vector<int> ends;
  for (const Series& each : series) {
    if (const RowRange rows = each.part(part); rows.size() > 0)
      ends.insert(ends.end(), {rows.begin, rows.end - 1});
  }
  if (ends.empty()) return {};
  const auto [first, last] = std::ranges::minmax(ends, {}, [&](int row) { return time_of(row); });
  return {time_text(first), time_text(last)};
}

std::string missing_future(const Dataset& data) {
  const auto first = std::ranges::find_if_not(data.series, &Series::has_future);
  if (first == data.series.end()) return "";
  std::vector<std::string> others;
  for (auto series = first + 1; series != data.series.end(); ++series) {
    if (!series->has_future()) others.push_back(series->name);
  }
  return fmt::format(
      "A forecast needs '{}' for the {} from {} to {}{}. Add those rows to {} with an empty target{}.",
      fmt::join(first->lacking_future, "', '"), detail::counted(data.gap + data.horizon, "step"),
      first->time_text(first->rows.end), first->time_text(first->block.end - 1),
      first->name.empty() ? "" : fmt::format(" of series '{}'", first->name), data.source,
      others.empty() ? "" : fmt::format(", and likewise for {}", detail::some_names(others)));
}

}  // namespace tidegate
