#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/filling.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/recent_rows.hpp>
#include <tidegate/datasets/detail/scaling.hpp>

namespace tidegate::detail {
namespace {

using Kind = InputColumn::Kind;

std::vector<Scale> scales_of(const Schema& schema, const std::string& series) {
  std::vector<Scale> scales(schema.width());
  if (schema.series.empty()) {
    if (!series.empty()) refuse("The model was fitted on one series, so it knows none named '{}'.", series);
    std::ranges::transform(schema.columns, scales.begin(), overall_scale);
  } else if (const auto known = schema.series_scales.find(series); known != schema.series_scales.end()) {
    std::ranges::copy(known->second, scales.begin());
  } else {
    std::vector<std::string> names;
    names.reserve(schema.series_scales.size());
    for (const auto& [name, own] : schema.series_scales) names.push_back(name);
    refuse("A stream needs a series that the model was trained on ({}), not '{}'.{}", some_names(names),
           series, suggestion(series, names));
  }
  for (int input = 0; input < schema.width(); ++input) {
    if (schema.columns[input].kind == Kind::category) scales[input] = {};
  }
  return scales;
}

}  // namespace

RecentRows::RecentRows(const Schema& schema, const std::string& series, int lookback, Reach reach)
    : schema_(schema),
      lookback_(lookback),
      steps_ahead_(reach.gap + reach.horizon),
      first_calendar_(schema.width() - schema.count(Kind::calendar)),
      first_known_(first_calendar_ - schema.count(Kind::future)),
      scales_(scales_of(schema, series)),
      reader_(schema, scales_, 0, first_calendar_),
      future_reader_(schema, scales_, first_known_, first_calendar_ - first_known_),
      clock_(schema, steps_ahead_),
      capacity_(lookback + kTailSteps + 1 + (schema.spikes ? kSpikeWindow : 0)),
      values_(capacity_ * schema.width()),
      local_times_(capacity_),
      counts_(first_calendar_),
      last_observed_(schema.target_count(), NAN),
      column_(capacity_) {
  for (int input = first_calendar_; input < schema.width(); ++input)
    calendar_.emplace_back(schema.columns[input].name, schema.holidays);
}

void RecentRows::push(std::optional<RowTime> time, std::span<const Cell> row) {
  const RowTime stated = clock_.in_zone(time ? *time : next_time(), last_time_);
  const std::span<const double> values = reader_.read(row);
  last_time_ ? advance(clock_.steps_to(stated), stated.utc_offset) : start(stated);
  last_time_ = stated;
  merge(values);
}

RowTime RecentRows::next_time() const {
  if (!last_time_) {
    if (schema_.step.has_calendar())
      refuse("The model was fitted on dates, so the first row needs its time.");
    return 1;
  }
  const Time next = timeline().time(1);
  return last_time_->utc_offset ? RowTime(next, *last_time_->utc_offset) : RowTime(next);
}

void RecentRows::clear() {
  steps_held_ = 0;
  last_time_.reset();
  std::ranges::fill(last_observed_, NAN);
}

void RecentRows::start(RowTime time) {
  clock_.start(time);
  // The padding of a short series has a calendar too.
  for (int row = 1 - lookback_; row <= 0; ++row) open_step(row);
  steps_held_ = 1;
}

void RecentRows::advance(int steps, std::optional<int> utc_offset) {
  const int kept = std::min<int>(steps, capacity_);
  if (steps > kept) clock_.advance(steps - kept);
  for (int step = 1; step <= kept; ++step) {
    clock_.advance(1, step == kept ? utc_offset : std::nullopt);
    open_step(0);
  }
  steps_held_ = std::min<int>(steps_held_ + kept, capacity_);
}

void RecentRows::open_step(int row) {
  newest_ = (newest_ + 1) % capacity_;
  local_times_[newest_] = timeline().local_time(row);
  for (int input = 0; input < schema_.width(); ++input)
    at(0, input) = input < first_calendar_ ? NAN : calendar_[input - first_calendar_](timeline(), row);
  std::ranges::fill(counts_, 0);
}

void RecentRows::merge(std::span<const double> values) {
  for (int input = 0; input < first_calendar_; ++input) {
    const InputColumn& column = schema_.columns[input];
    int32_t& count = counts_[input];
    if (std::isnan(values[input])) {
      if (count == 0) at(0, input) = if_empty(column);
    } else if (count == 0 || !takes_labels(column)) {
      add_to_mean(values[input], at(0, input), count);
      if (column.kind == Kind::target) last_observed_[input] = at(0, input);
    }
  }
}

int RecentRows::lacking() const {
  // A series of a long table is padded to any lookback.
  const bool has_target =
      !std::ranges::all_of(last_observed_, [](double value) { return std::isnan(value); });
  return std::max(has_target ? 0 : 1, schema_.series.empty() ? lookback_ - steps_held_ : 0);
}

/// The steps that are held, oldest first.
std::span<const double> RecentRows::filled(int input) {
  const InputColumn& column = schema_.columns[input];
  const int steps = column.kind == Kind::calendar ? lookback_ : steps_held_;
  const std::span values = std::span(column_).first(steps);
  const std::span ring = std::span(values_).subspan(input * capacity_, capacity_);
  std::ranges::rotate_copy(ring, ring.begin() + slot(steps - 1), column_.begin());
  if (column.kind == Kind::category)
    std::ranges::replace_if(values, [](double x) { return std::isnan(x); }, 0);
  if (column.kind == Kind::category || column.kind == Kind::calendar) return values;

  const Usual usual = [this, input](int row) {
    return usual_value(schema_, input, scales_[input],
                       {schema_.step, local_times_[slot(steps_held_ - 1 - row)]}, 0);
  };
  remove_spikes(schema_, input, usual, values);
  for_each_gap(values, [&](RowRange gap) {
    if (undecided_rows(gap).end == steps) {
      std::ranges::fill(values.last(gap.size()), values[gap.begin - 1]);
    } else {
      fill_gap(gap, column, usual, values);
    }
  });
  return values;
}

void RecentRows::write_history(std::span<float> to) {
  const int width = schema_.width();
  for (int input = 0; input < width; ++input) {
    const std::span<const double> values = filled(input);
    const int first = static_cast<int>(values.size()) - lookback_;
    for (int step = 0; step < lookback_; ++step)
      to[step * width + input] =
          static_cast<float>(scaled(values[std::max(0, first + step)], scales_[input]));
  }
}

void RecentRows::write_future(std::span<const Cell> cells, std::span<float> to) {
  const size_t per_row = future_columns().size();
  if (cells.size() != steps_ahead_ * per_row) {
    if (per_row == 0) refuse("The model has no known-future column, so a forecast takes no cells.");
    refuse("A forecast needs '{}' for each of the next {}: {} cells, not {}.",
           fmt::join(future_columns(), "', '"), counted(steps_ahead_, "step"), steps_ahead_ * per_row,
           cells.size());
  }
  auto next = to.begin();
  for (int step = 1; step <= steps_ahead_; ++step) {
    int input = first_known_;
    for (double value : future_reader_.read(cells.subspan((step - 1) * per_row, per_row))) {
      const InputColumn& column = schema_.columns[input];
      if (std::isnan(value)) value = if_empty(column);
      if (std::isnan(value))
        refuse("A forecast needs '{}' at {}, within its limits.", column.source, timeline().text(step));
      *next++ = static_cast<float>(scaled(value, scales_[input++]));
    }
    for (const CalendarInput& calendar : calendar_) *next++ = static_cast<float>(calendar(timeline(), step));
  }
}

void RecentRows::write_last_observed(std::span<float> to) const {
  for (size_t target = 0; target < to.size(); ++target) {
    const double value = last_observed_[target];
    to[target] = std::isnan(value) ? 0 : static_cast<float>(scaled(value, scales_[target]));
  }
}

bool RecentRows::has_negative(size_t target) const {
  for (int back = 0; back < std::min(lookback_, steps_held_); ++back) {
    if (values_[target * capacity_ + slot(back)] < 0) return true;
  }
  return false;
}

}  // namespace tidegate::detail
