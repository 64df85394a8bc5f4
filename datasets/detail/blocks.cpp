#include <tidegate/core/support/size_limits.hpp>
#include <tidegate/datasets/detail/blocks.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/series_split.hpp>
#include <tidegate/datasets/detail/spacing.hpp>
#include <tidegate/datasets/detail/time_zone.hpp>

#include <limits>

namespace tidegate::detail {
namespace {

/// Padding costs memory for each of thousands of series.
constexpr int kMostPadding = 2048;

/// The rows up to a series' first validation, test or forecast origin.
int first_history(const Split& split, int gap) { return std::max(1, split.train.end - gap); }

int longest_lookback(const std::vector<int>& lengths, const std::vector<Split>& splits, int gap) {
  int longest = 1;
  int shortest = std::numeric_limits<int>::max();
  for (size_t i = 0; i < lengths.size(); ++i) {
    if (lengths[i] == 0) continue;
    longest = std::max(longest, first_history(splits[i], gap));
    shortest = std::min(shortest, first_history(splits[i], gap));
  }
  return std::min(longest, std::max(shortest, kMostPadding));
}

void check_sizes(const Dataset& data) {
  for (const InputColumn& column : data.schema.columns) {
    if (column.vocabulary.size() <= kMostLabels) continue;
    refuse("{}: column '{}' has {} categories, and the limit is {}. Group them, or leave it out.",
           data.source, column.source, column.vocabulary.size(), kMostLabels);
  }
  const Step step = data.schema.step;
  if (is_within_reach(step, std::max(data.longest_lookback, data.gap + data.horizon))) return;
  refuse("{}: with steps of {}, a window would pass the limit of {}. Lower --horizon, --gap or --lookback.",
         data.source, step.words(), step.has_calendar() ? "20,000 years" : "1e18");
}

}  // namespace

void arrange_blocks(const Grid& grid, const std::vector<int>& lengths, const std::vector<Split>& splits,
                    std::optional<int> lookback, Dataset& data) {
  data.longest_lookback = lookback ? *lookback : longest_lookback(lengths, splits, data.gap);
  check_sizes(data);
  const int future_rows = data.gap + data.horizon;
  std::optional<ZoneOffsets> zone;
  if (!data.schema.timezone.empty()) zone.emplace(data.schema.timezone);
  std::vector<Timeline::Offset> spare_offsets;
  for (size_t i = 0; i < lengths.size(); ++i) {
    if (lengths[i] == 0) continue;
    const int padding = data.schema.series.empty()
                            ? 0
                            : std::max(0, data.longest_lookback - first_history(splits[i], data.gap));
    // Row numbers are 32 bits wide, and each row may get a tail.
    if (int64_t{data.block_rows} + padding + lengths[i] + future_rows >
        std::numeric_limits<int32_t>::max() / (1 + kTailSteps))
      refuse("{} has too many series for so long a window. Lower --lookback, --gap or --horizon.",
             data.source);
    const int begin = data.block_rows + padding;
    Series series{.name = grid.series[i].name,
                  .block = {data.block_rows, begin + lengths[i] + future_rows},
                  .rows = {begin, begin + lengths[i]},
                  .timeline = grid.series[i].timeline,
                  .split = with_cuts_moved(splits[i], [&](int row) { return begin + row; }),
                  .first_origin = begin};
    if (zone) zone->follow(series.timeline, lengths[i] + future_rows, spare_offsets);
    data.block_rows = series.block.end;
    data.training_rows += series.split.train.size();
    data.series.push_back(std::move(series));
  }
}

}  // namespace tidegate::detail
