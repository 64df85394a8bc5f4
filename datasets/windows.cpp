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
  explicit ObservedCounts(const Dataset& data) : before_(data.rows + 1) {
    const size_t targets = data.schema.target_count();
    for (int row = 0; row < data.rows; ++row) {
      const double* values = &data.observed[row * targets];
      before_[row + 1] =
          before_[row] + std::count_if(values, values + targets, [](double x) { return !std::isnan(x); });
    }
  }

  int64_t in(RowRange rows) const { return before_[rows.end] - before_[rows.begin]; }

 private:
  std::vector<int64_t> before_;
};

void check_positive(int steps, std::string_view flag) {
  if (steps < 1) refuse("{} must be at least 1, not {}.", flag, steps);
}

/// Whether every part that is meant to have rows can hold a window.
bool is_long_enough(const Split& split, int lookback, int horizon) {
  const auto holds_labels = [&](RowRange part, int index) {
    const bool is_wanted = split.fractions.empty() ? part.size() > 0 : split.fractions[index] > 0;
    return !is_wanted || part.size() >= horizon;
  };
  return split.train.size() - horizon >= lookback && holds_labels(split.validation, 1) &&
         holds_labels(split.test, 2);
}

[[noreturn]] void refuse_too_few_rows(const Dataset& data, int lookback, int horizon) {
  const Split& split = data.split;
  const int64_t window = int64_t{lookback} + horizon;
  if (split.fractions.empty()) {
    refuse(
        "Too few rows: --lookback {} and --horizon {} need {} rows for training and {} in each other part, "
        "but --split gives {},{},{}. Lower them, or change --split.",
        lookback, horizon, window, horizon, split.train.size(), split.validation.size(), split.test.size());
  }
  double needed = window / split.fractions[0];
  for (const double fraction : split.fractions)
    needed = std::max(needed, fraction > 0 ? horizon / fraction : 0);
  const bool lookback_helps = is_long_enough(split, 1, horizon);
  refuse(
      "Too few rows: {} has {}, and --lookback {} with --horizon {} needs {:.0f}. Lower {}, or change "
      "--split.",
      data.source, data.rows, lookback, horizon, std::ceil(needed - 1e-6),
      lookback_helps ? "--lookback or --horizon" : "--horizon");
}

}  // namespace

std::vector<int32_t> scored_origins(const Dataset& data, RowRange labels, int lookback, int horizon) {
  check_positive(lookback, "--lookback");
  check_positive(horizon, "--horizon");
  const ObservedCounts observed(data);
  std::vector<int32_t> origins;
  const int last_start = std::clamp(labels.end, 0, data.rows) - horizon;
  for (int start = std::max(labels.begin, lookback); start <= last_start; ++start) {
    if (observed.in({start, start + horizon}) > 0) origins.push_back(start - 1);
  }
  return origins;
}

std::vector<int32_t> training_origins(const Dataset& data, RowRange labels, int lookback, int horizon) {
  std::vector<int32_t> origins = scored_origins(data, labels, lookback, horizon);
  const ObservedCounts observed(data);
  const int64_t cells = int64_t{lookback} * data.schema.target_count();
  std::erase_if(origins,
                [&](int origin) { return 2 * observed.in({origin + 1 - lookback, origin + 1}) < cells; });
  return origins;
}

Windows make_windows(const Dataset& data, int lookback, int horizon) {
  const Split& split = data.split;
  Windows windows{training_origins(data, split.train, lookback, horizon),
                  scored_origins(data, split.validation, lookback, horizon),
                  scored_origins(data, split.test, lookback, horizon)};
  if (!is_long_enough(split, lookback, horizon)) refuse_too_few_rows(data, lookback, horizon);
  if (windows.train.empty()) {
    refuse(
        "{}: in every training window, the target is missing from the labels or from over half of the "
        "history. "
        "Lower --lookback, or use --time none to close the gaps.",
        data.source);
  }
  for (const auto& [part, origins] :
       {std::pair(split.validation, &windows.validation), {split.test, &windows.test}}) {
    if (part.size() < horizon || !origins->empty()) continue;
    refuse("{} has no value of the target from {} to {}, a whole part of the split. Change --split.",
           data.source, data.time_text(part.begin), data.time_text(part.end - 1));
  }
  windows.mostly_filled =
      static_cast<int>(scored_origins(data, split.train, lookback, horizon).size() - windows.train.size());
  if (windows.mostly_filled > 0) {
    windows.notes.push_back(fmt::format("Left out {} with over half of the target's history filled.",
                                        counted(windows.mostly_filled, "training window")));
  }
  return windows;
}

int32_t forecast_origin(const Dataset& data, int lookback) {
  if (data.rows < lookback) {
    refuse(
        "Too few rows: {} spans {} up to its last target value, and the model reads the last {}. Give it "
        "more history.",
        data.source, counted(data.rows, "step"), lookback);
  }
  return data.rows - 1;
}

}  // namespace tidegate
