#include <tidegate/datasets/detail/series_split.hpp>

#include <algorithm>
#include <limits>

namespace tidegate::detail {
namespace {

/// The grid that runs from the earliest series' start to the latest one's end.
struct WholeSpan {
  const Timeline* timeline;
  int rows;
};

WholeSpan whole_span(const Grid& grid, const std::vector<int>& lengths) {
  const Timeline* earliest = nullptr;
  Time last = std::numeric_limits<Time>::min();
  for (size_t i = 0; i < lengths.size(); ++i) {
    if (lengths[i] == 0) continue;
    const Timeline& timeline = grid.series[i].timeline;
    if (earliest == nullptr || timeline.time(0) < earliest->time(0)) earliest = &timeline;
    last = std::max(last, timeline.time(lengths[i] - 1));
  }
  return {earliest, earliest == nullptr ? 0 : earliest->row_at(last + 1)};
}

/// Whether half of all rows belong to series that cover most of the whole span.
bool mostly_overlap(const std::vector<int>& lengths, int whole_rows) {
  int64_t balance = 0;
  for (const int length : lengths) balance += length >= 0.7 * whole_rows ? length : -length;
  return balance >= 0;
}

}  // namespace

SeriesSplits split_series(const Grid& grid, const std::vector<int>& lengths,
                          const std::vector<double>& parts) {
  SeriesSplits splits;
  if (parts.empty()) {
    for (const int length : lengths) splits.of_series.push_back({.test = {0, length}});
    return splits;
  }
  const WholeSpan span = whole_span(grid, lengths);
  splits.share_cuts = lengths.size() > 1 && span.rows > 0 && mostly_overlap(lengths, span.rows);
  const Split whole = split_rows(splits.share_cuts ? span.rows : std::ranges::max(lengths), parts);
  for (size_t i = 0; i < lengths.size(); ++i) {
    const auto own_row = [&](int row) {
      return std::clamp(splits.share_cuts ? grid.series[i].timeline.row_at(span.timeline->time(row)) : row, 0,
                        lengths[i]);
    };
    const bool has_own_fractions = !splits.share_cuts && !whole.fractions.empty();
    splits.of_series.push_back(has_own_fractions ? split_rows(lengths[i], parts)
                                                 : with_cuts_moved(whole, own_row));
  }
  return splits;
}

}  // namespace tidegate::detail
