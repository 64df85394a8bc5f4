#include <tidegate/datasets/detail/calendar_inputs.hpp>
#include <tidegate/datasets/detail/column_names.hpp>
#include <tidegate/datasets/detail/filling.hpp>
#include <tidegate/datasets/detail/grid_values.hpp>
#include <tidegate/datasets/detail/inputs.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/scaling.hpp>

#include <algorithm>

namespace tidegate::detail {
namespace {

using Kind = InputColumn::Kind;

class InputWriter {
 public:
  InputWriter(Table& table, const Grid& grid, Dataset& data)
      : table_(table), grid_(grid), data_(data), schema_(data.schema) {}

  void write() {
    data_.inputs.assign(static_cast<size_t>(data_.block_rows) * data_.width(), 0);
    data_.observed.assign(static_cast<size_t>(data_.block_rows) * schema_.target_count(), NAN);
    const ColumnNames names(table_);
    for (int index = 0; index < data_.width(); ++index) {
      const InputColumn& input = schema_.columns[index];
      if (input.kind == Kind::calendar) {
        write_calendar(index);
        continue;
      }
      Column& column = table_.columns[names.require(input.source, "the model")];
      input.kind == Kind::category ? write_category(index, column) : write_numbers(index, column);
      pad(index);
      if (is_last_of_its_source(index)) column = {};
    }
    append_tails();
    if (!filled_features_.empty()) {
      data_.notes.push_back(
          fmt::format("Filled missing feature values: {}.", fmt::join(filled_features_, ", ")));
    }
    if (!spikes_.empty())
      data_.notes.push_back(fmt::format("Replaced spikes in the inputs: {}.", fmt::join(spikes_, ", ")));
  }

 private:
  /// The undecided rows of a gap.
  struct GapStart {
    int column;
    RowRange rows;
  };

  /// What was done to one column, over all series.
  struct Changes {
    int outside_limits = 0;
    int spikes = 0;
    int filled = 0;
    int gaps = 0;
    RowRange last_gap;
  };

  float& cell(int row, int column) { return data_.inputs[static_cast<size_t>(row) * data_.width() + column]; }

  bool is_last_of_its_source(int index) const {
    return index + 1 == data_.width() || schema_.columns[index + 1].source != schema_.columns[index].source;
  }

  /// A series' first `count` values, with NaN beyond the file's end.
  std::vector<double> values_of(const Series& series, const std::vector<double>& all, int count) const {
    std::vector<double> values(count, NAN);
    std::ranges::copy(grid_.series[grid_.series_named(series.name)].of(all, count), values.begin());
    return values;
  }

  void pad(int index) {
    for (const Series& series : data_.series) {
      for (int row = series.block.begin; row < series.rows.begin; ++row)
        cell(row, index) = cell(series.rows.begin, index);
    }
  }

  void write_calendar(int index) {
    const CalendarInput input(schema_.columns[index].name, schema_.holidays);
    for (const Series& series : data_.series) {
      for (int row = series.block.begin; row < series.block.end; ++row)
        cell(row, index) = static_cast<float>(input(series.timeline, row - series.rows.begin));
    }
  }

  void write_category(int index, const Column& column) {
    const std::vector<double> slots = category_slots(column, grid_, schema_.columns[index]);
    int unseen = 0;
    for (const Series& series : data_.series) {
      int row = series.rows.begin;
      for (const double slot : values_of(series, slots, series.rows.size())) {
        unseen += slot == 0;
        cell(row++, index) = std::isnan(slot) ? 0 : static_cast<float>(slot);
      }
    }
    if (unseen > 0) {
      data_.notes.push_back(
          fmt::format("'{}' has a category that training never saw in {}, taken as missing.", column.name,
                      counted(unseen, "row")));
    }
  }

  void write_numbers(int index, const Column& column) {
    const InputColumn& input = schema_.columns[index];
    const GridValues all = number_values(table_, column, grid_, input);
    Changes changes{.outside_limits = all.outside_limits};
    for (Series& series : data_.series) {
      const int end = input.kind == Kind::future ? series.block.end : series.rows.end;
      std::vector<double> values = values_of(series, all.values, end - series.rows.begin);
      const Scale scale = scale_of(series, index, values);
      if (input.kind == Kind::target) {
        series.targets.push_back(scale);
        const size_t targets = schema_.target_count();
        for (size_t i = 0; i < values.size(); ++i)
          data_.observed[(series.rows.begin + i) * targets + index] = values[i];
      }
      fill(series, index, scale, values, changes);
      write_scaled(series, index, scale, values);
    }
    if (is_last_of_its_source(index)) note_changes(input, changes);
  }

  Scale scale_of(const Series& series, int index, const std::vector<double>& values) const {
    const InputColumn& input = schema_.columns[index];
    if (schema_.series.empty()) return overall_scale(input);
    if (const auto known = schema_.series_scales.find(series.name); known != schema_.series_scales.end())
      return known->second[index];
    Scale scale = series_scale(std::span(values).first(series.first_origin + 1 - series.rows.begin),
                               scaler_named(schema_.scaler), input);
    // A few rows cannot vouch for the sign.
    scale.never_negative &= input.never_negative;
    return scale;
  }

  void fill(Series& series, int index, Scale scale, std::vector<double>& values, Changes& changes) {
    const InputColumn& input = schema_.columns[index];
    const Usual usual = [&](int row) { return usual_value(schema_, index, scale, series.timeline, row); };
    const int begin = series.rows.begin;
    bool lacks_future = false;
    for_each_gap(values, [&](RowRange gap) {
      lacks_future |= gap.end > series.rows.size();
      if (gap.begin >= series.rows.size()) return;
      changes.filled += std::min(gap.end, series.rows.size()) - gap.begin;
      ++changes.gaps;
      changes.last_gap = {begin + gap.begin, begin + gap.end};
    });
    if (lacks_future && is_last_of_its_source(index)) series.lacking_future.push_back(input.source);
    changes.spikes += remove_spikes(schema_, index, usual, values);
    for_each_gap(values, [&](RowRange gap) {
      fill_gap(gap, input, usual, values);
      // Every window reads known-future cells from the table itself, so they can have no tails.
      if (const RowRange rows = undecided_rows(gap); rows.size() > 0 && input.kind != Kind::future)
        gap_starts_.push_back({index, {begin + rows.begin, begin + rows.end}});
    });
  }

  void write_scaled(const Series& series, int index, Scale scale, const std::vector<double>& values) {
    int row = series.rows.begin;
    for (const double value : values) {
      if (!can_scale(value, scale)) {
        refuse("{}, column '{}': {} at {} is too large to scale. Exclude it with --limits or --missing.",
               table_.source, schema_.columns[index].source, value, series.time_text(row));
      }
      cell(row++, index) = static_cast<float>(scaled(value, scale));
    }
  }

  void note_changes(const InputColumn& input, const Changes& changes) {
    if (changes.outside_limits > 0) {
      data_.notes.push_back(fmt::format("Took {} of '{}' outside its limits as missing.",
                                        counted(changes.outside_limits, "value"), input.source));
    }
    if (changes.spikes > 0) spikes_.push_back(fmt::format("{} of '{}'", changes.spikes, input.source));
    if (changes.gaps == 0) return;
    if (input.kind != Kind::target) {
      filled_features_.push_back(fmt::format("{} of '{}'", changes.filled, input.source));
      return;
    }
    const Series& series = data_.series_of(changes.last_gap.begin);
    data_.notes.push_back(
        fmt::format("Filled {} of '{}' in {}, as inputs only; the last gap{} is {} up to {}.",
                    counted(changes.filled, "missing value"), input.source, counted(changes.gaps, "gap"),
                    series.name.empty() ? "" : fmt::format(" of '{}'", series.name),
                    counted(changes.last_gap.size(), "step"), series.time_text(changes.last_gap.end - 1)));
  }

  void append_tails() {
    std::vector<bool> needs_tail(data_.block_rows);
    for (const GapStart& gap : gap_starts_)
      std::fill_n(needs_tail.begin() + gap.rows.begin, gap.rows.size(), true);
    int next_row = data_.block_rows;
    const size_t all_rows = next_row + kTailSteps * std::count(needs_tail.begin(), needs_tail.end(), true);
    data_.inputs.reserve(all_rows * data_.width());
    data_.inputs.resize(all_rows * data_.width());

    data_.tail_rows.resize(data_.block_rows);
    for (int origin = 0; origin < data_.block_rows; ++origin) {
      const int first = origin - kTailSteps + 1;
      data_.tail_rows[origin] = needs_tail[origin] ? next_row : first;
      for (int row = first; needs_tail[origin] && row <= origin; ++row) {
        std::copy_n(&cell(std::max(row, 0), 0), data_.width(), &cell(next_row++, 0));
      }
    }
    for (const auto& [column, rows] : gap_starts_) {
      for (int origin = rows.begin; origin < rows.end; ++origin) {
        const int origin_copy = data_.tail_row(origin) + kTailSteps - 1;
        for (int back = 0; back <= origin - rows.begin; ++back)
          cell(origin_copy - back, column) = cell(rows.begin - 1, column);
      }
    }
  }

  Table& table_;
  const Grid& grid_;
  Dataset& data_;
  const Schema& schema_;
  std::vector<GapStart> gap_starts_;
  std::vector<std::string> filled_features_;
  std::vector<std::string> spikes_;
};

}  // namespace

void write_inputs(Table& table, const Grid& grid, Dataset& data) { InputWriter(table, grid, data).write(); }

}  // namespace tidegate::detail
