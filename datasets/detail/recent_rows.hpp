#pragma once

#include <tidegate/datasets/dataset.hpp>
#include <tidegate/datasets/detail/calendar_inputs.hpp>
#include <tidegate/datasets/detail/row_clock.hpp>
#include <tidegate/datasets/detail/row_reader.hpp>

namespace tidegate::detail {

/// The last steps of one series, from which it writes the window that `prepare` would give the newest. It
/// refers to the schema. Once made, it allocates only to throw InputError, which leaves it unchanged.
class RecentRows {
 public:
  RecentRows(const Schema& schema, const std::string& series, int lookback, Reach reach);
  RecentRows(const RecentRows&) = delete;
  RecentRows& operator=(const RecentRows&) = delete;

  const std::vector<std::string>& columns() const { return reader_.columns(); }
  const std::vector<std::string>& future_columns() const { return future_reader_.columns(); }
  /// One for each input.
  const std::vector<Scale>& scales() const { return scales_; }
  /// Its row 0 is the newest step.
  const Timeline& timeline() const { return clock_.timeline(); }

  /// Without a time, the row is one step after the last.
  void push(std::optional<RowTime> time, std::span<const Cell> row);
  void clear();
  /// How many more steps a window needs.
  int lacking() const;

  /// [lookback, inputs]
  void write_history(std::span<float> to);
  /// [gap + horizon, inputs known ahead], from as many rows of the future columns.
  void write_future(std::span<const Cell> cells, std::span<float> to);
  void write_last_observed(std::span<float> to) const;
  bool has_negative(size_t target) const;

 private:
  RowTime next_time() const;
  void start(RowTime time);
  void advance(int steps, std::optional<int> utc_offset);
  void open_step(int row);
  void merge(std::span<const double> values);
  std::span<const double> filled(int input);

  size_t slot(int steps_back) const { return (newest_ + capacity_ - steps_back) % capacity_; }
  double& at(int steps_back, int input) { return values_[input * capacity_ + slot(steps_back)]; }

  const Schema& schema_;
  int lookback_, steps_ahead_, first_calendar_, first_known_;
  std::vector<Scale> scales_;
  RowReader reader_, future_reader_;
  RowClock clock_;
  std::vector<CalendarInput> calendar_;

  /// A ring for each input, and one of local times. They reach as far back as filling the window looks.
  size_t capacity_, newest_ = 0;
  int steps_held_ = 0;
  std::vector<double> values_;
  std::vector<Time> local_times_;

  std::optional<RowTime> last_time_;
  /// How many rows have given each input a value in the newest step.
  std::vector<int32_t> counts_;
  std::vector<double> last_observed_, column_;
};

}  // namespace tidegate::detail
