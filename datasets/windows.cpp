#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/windows.hpp>

#include <algorithm>
#include <cmath>

namespace tidegate {
namespace {

using namespace detail;

/// Counts the observed target values in any run of rows.
class ObservedCounts {
 public:
  explicit ObservedCounts(const Dataset& data) : before_(data.block_rows + 1) {
    const size_t targets = data.schema.target_count();
    for (int row = 0; row < data.block_rows; ++row) {
      const double* values = &data.observed[row * targets];
      before_[row + 1] =
          before_[row] + std::count_if(values, values + targets, [](double x) { return !std::isnan(x); });
    }
  }

  int64_t in(RowRange rows) const { return before_[rows.end] - before_[rows.begin]; }

 private:
  std::vector<int64_t> before_;
};

/// Finds the origins of one series after another.
class OriginFinder {
 public:
  OriginFinder(const Dataset& data, int lookback) : data_(data), observed_(data), lookback_(lookback) {
    if (lookback < 1) refuse("--lookback must be at least 1, not {}.", lookback);
  }

  std::vector<int32_t> scored(const Series& series, Part part) const {
    const RowRange labels = series.part(part);
    const int lead = data_.gap + 1;
    const int64_t first = std::max<int64_t>(
        {labels.begin - lead, series.first_origin, int64_t{series.block.begin} + lookback_ - 1});
    std::vector<int32_t> origins;
    origins.reserve(labels.size());
    for (int64_t origin = first; origin + lead + data_.horizon <= labels.end; ++origin) {
      const int start = static_cast<int>(origin) + lead;
      if (observed_.in({start, start + data_.horizon}) > 0) origins.push_back(start - lead);
    }
    return origins;
  }

  std::vector<int32_t> training(const Series& series, Part part) const {
    std::vector<int32_t> origins = half_observed(series, part, series.block.begin);
    return origins.empty() ? half_observed(series, part, series.rows.begin) : origins;
  }

  template <typename Find>
  std::vector<int32_t> of_all_series(Find find, Part part) const {
    std::vector<int32_t> origins;
    for (const Series& series : data_.series) {
      const std::vector<int32_t> own = (this->*find)(series, part);
      origins.append_range(own);
    }
    return origins;
  }

 private:
  /// The scored origins whose target history from `first_row` on is at least half observed.
  std::vector<int32_t> half_observed(const Series& series, Part part, int first_row) const {
    std::vector<int32_t> origins = scored(series, part);
    const int64_t targets = data_.schema.target_count();
    std::erase_if(origins, [&](int origin) {
      const RowRange history{std::max(first_row, origin + 1 - lookback_), origin + 1};
      return 2 * observed_.in(history) < history.size() * targets;
    });
    return origins;
  }

  const Dataset& data_;
  ObservedCounts observed_;
  int lookback_;
};

/// The most rows that any series has in a part.
int longest(const Dataset& data, Part part) {
  int rows = 0;
  for (const Series& series : data.series) rows = std::max(rows, series.part(part).size());
  return rows;
}

/// Whether every part that is meant to have rows can hold a window.
bool is_long_enough(const Dataset& data, int lookback) {
  const std::vector<double>& fractions = data.series[0].split.fractions;
  const auto holds_labels = [&](Part part) {
    const int rows = longest(data, part);
    const bool is_wanted = fractions.empty() ? rows > 0 : fractions[static_cast<int>(part)] > 0;
    return !is_wanted || rows >= data.horizon;
  };
  return longest(data, Part::train) - data.gap - data.horizon >= lookback && holds_labels(Part::validation) &&
         holds_labels(Part::test);
}

[[noreturn]] void refuse_too_few_rows(const Dataset& data, int lookback) {
  const std::vector<double>& fractions = data.series[0].split.fractions;
  const int horizon = data.horizon;
  const int64_t window = int64_t{lookback} + data.gap + horizon;
  const std::string flags = fmt::format("--lookback {}{} with --horizon {}", lookback,
                                        data.gap > 0 ? fmt::format(" and --gap {}", data.gap) : "", horizon);
  if (fractions.empty()) {
    refuse(
        "Too few rows: {} needs {} rows for training and {} in each other part, "
        "but --split gives {},{},{}. Lower them, or change --split.",
        flags, window, horizon, longest(data, Part::train), longest(data, Part::validation),
        longest(data, Part::test));
  }
  double needed = window / fractions[0];
  for (const double fraction : fractions) needed = std::max(needed, fraction > 0 ? horizon / fraction : 0);
  refuse("Too few rows: {}{} has {}, and {} needs {:.0f}. Lower {}, or change --split.",
         data.series.size() > 1 ? "the longest series of " : "", data.source, longest(data, Part::all), flags,
         std::ceil(needed - 1e-6), is_long_enough(data, 1) ? "--lookback or --horizon" : "--horizon");
}

}  // namespace

std::vector<int32_t> scored_origins(const Dataset& data, Part part, int lookback) {
  return OriginFinder(data, lookback).of_all_series(&OriginFinder::scored, part);
}

std::vector<int32_t> training_origins(const Dataset& data, Part part, int lookback) {
  return OriginFinder(data, lookback).of_all_series(&OriginFinder::training, part);
}

Windows make_windows(const Dataset& data, int lookback) {
  const OriginFinder finder(data, lookback);
  const auto scored = [&](Part part) { return finder.of_all_series(&OriginFinder::scored, part); };
  Windows windows{finder.of_all_series(&OriginFinder::training, Part::train), scored(Part::validation),
                  scored(Part::test)};
  if (!is_long_enough(data, lookback)) refuse_too_few_rows(data, lookback);
  if (!data.schema.series.empty() && lookback > data.longest_lookback) {
    refuse("The short series of {} are padded for a --lookback of up to {}, not {}. Lower it.", data.source,
           data.longest_lookback, lookback);
  }
  if (windows.train.empty()) {
    refuse(
        "{}: in every training window, the target is missing from the labels or from over half of the "
        "history. Lower --lookback, or use --time none to close the gaps.",
        data.source);
  }
  for (const auto& [part, origins] :
       {std::pair(Part::validation, &windows.validation), {Part::test, &windows.test}}) {
    if (longest(data, part) < data.horizon || !origins->empty()) continue;
    const TimeSpan span = data.span(part);
    refuse("{} has no value of the target from {} to {}, a whole part of the split. Change --split.",
           data.source, span.start, span.end);
  }
  windows.mostly_filled = static_cast<int>(scored(Part::train).size() - windows.train.size());
  if (windows.mostly_filled > 0) {
    windows.notes.push_back(fmt::format("Left out {} with over half of the target's history filled.",
                                        counted(windows.mostly_filled, "training window")));
  }
  return windows;
}

std::vector<int32_t> forecast_origins(const Dataset& data, int lookback) {
  std::vector<int32_t> origins;
  for (const Series& series : data.series) {
    if (series.rows.end - series.block.begin < lookback) {
      refuse(
          "Too few rows: {} spans {} up to its last target value, and the model reads the last {}. Give it "
          "more history.",
          data.source, counted(series.rows.size(), "step"), lookback);
    }
    origins.push_back(series.rows.end - 1);
  }
  return origins;
}

}  // namespace tidegate
