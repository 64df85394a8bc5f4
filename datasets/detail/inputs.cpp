#include <tidegate/datasets/detail/calendar_inputs.hpp>
#include <tidegate/datasets/detail/column_names.hpp>
#include <tidegate/datasets/detail/inputs.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/series.hpp>

#include <algorithm>
#include <numeric>

namespace tidegate::detail {
namespace {

using Kind = InputColumn::Kind;

std::vector<RowRange> find_gaps(const std::vector<double>& values) {
  std::vector<RowRange> gaps;
  for (int row = 0; row < std::ssize(values); ++row) {
    if (!std::isnan(values[row])) continue;
    if (gaps.empty() || gaps.back().end != row) gaps.push_back({row, row});
    ++gaps.back().end;
  }
  return gaps;
}

void fill_gap(RowRange gap, const InputColumn& input, const Timeline& timeline, std::vector<double>& values) {
  const bool interpolates = gap.size() <= kTailSteps && gap.begin > 0 && gap.end < std::ssize(values);
  for (int row = gap.begin; row < gap.end; ++row) {
    values[row] =
        interpolates
            ? std::lerp(values[gap.begin - 1], values[gap.end], (row - gap.begin + 1.0) / (gap.size() + 1))
            : input.fill_profile[timeline.season_position(row, static_cast<int>(input.fill_profile.size()))];
  }
}

class InputWriter {
 public:
  InputWriter(Table& table, const Grid& grid, Dataset& data) : table_(table), grid_(grid), data_(data) {}

  void write() {
    data_.inputs.assign(static_cast<size_t>(data_.rows + data_.horizon) * data_.width(), 0);
    data_.observed.resize(static_cast<size_t>(data_.rows) * data_.schema.target_count());
    const ColumnNames names(table_);
    for (int index = 0; index < data_.width(); ++index) {
      const InputColumn& input = data_.schema.columns[index];
      if (input.kind == Kind::calendar) {
        write_calendar(index);
        continue;
      }
      Column& column = table_.columns[names.require(input.name, "the model")];
      input.kind == Kind::category ? write_category(index, column) : write_numbers(index, column);
      column = {};
    }
    append_tails();
    if (!filled_features_.empty()) {
      data_.notes.push_back(
          fmt::format("Filled missing feature values: {}.", fmt::join(filled_features_, ", ")));
    }
  }

 private:
  /// The first rows of a gap: from there, nobody can tell yet whether it is short or what ends it.
  struct GapStart {
    int column;
    RowRange rows;
  };

  float& cell(int row, int column) { return data_.inputs[static_cast<size_t>(row) * data_.width() + column]; }

  void write_calendar(int index) {
    const CalendarWave wave(data_.schema.columns[index].name);
    for (int row = 0; row < data_.rows + data_.horizon; ++row) {
      cell(row, index) = static_cast<float>(wave(data_.timeline.local_time(row), data_.timeline.step));
    }
  }

  void write_category(int index, const Column& column) {
    const std::vector<double> slots = category_series(column, grid_, data_.schema.columns[index]);
    int unseen = 0;
    for (int row = 0; row < data_.rows; ++row) {
      unseen += slots[row] == 0;
      if (!std::isnan(slots[row])) cell(row, index) = static_cast<float>(slots[row]);
    }
    if (unseen > 0) {
      data_.notes.push_back(
          fmt::format("'{}' has a category that training never saw in {}, taken as missing.", column.name,
                      counted(unseen, "row")));
    }
  }

  void write_numbers(int index, const Column& column) {
    const InputColumn& input = data_.schema.columns[index];
    auto [values, outside_limits] = number_series(table_, column, grid_, input);
    values.resize(data_.rows);
    if (input.kind == Kind::target) {
      const size_t targets = data_.schema.target_count();
      for (int row = 0; row < data_.rows; ++row) data_.observed[row * targets + index] = values[row];
    }
    const std::vector<RowRange> gaps = find_gaps(values);
    for (const RowRange gap : gaps) {
      fill_gap(gap, input, data_.timeline, values);
      // A gap at the very start has no past to carry, and its seasonal means look at nothing later.
      if (gap.begin > 0)
        gap_starts_.push_back({index, {gap.begin, std::min(gap.end, gap.begin + kTailSteps)}});
    }
    for (int row = 0; row < data_.rows; ++row) {
      const double scaled = (values[row] - input.offset) / input.scale;
      if (!(std::abs(scaled) <= std::numeric_limits<float>::max())) {
        refuse("{}, column '{}': {} at {} is too large to scale. Exclude it with --limits or --missing.",
               table_.source, column.name, values[row], data_.time_text(row));
      }
      cell(row, index) = static_cast<float>(scaled);
    }
    note_changes(input, outside_limits, gaps);
  }

  void note_changes(const InputColumn& input, int outside_limits, const std::vector<RowRange>& gaps) {
    if (outside_limits > 0) {
      data_.notes.push_back(fmt::format("Took {} of '{}' outside its limits as missing.",
                                        counted(outside_limits, "value"), input.name));
    }
    if (gaps.empty()) return;
    int filled = 0;
    for (const RowRange gap : gaps) filled += gap.size();
    if (input.kind != Kind::target) {
      filled_features_.push_back(fmt::format("{} of '{}'", filled, input.name));
      return;
    }
    data_.notes.push_back(fmt::format("Filled {} of '{}' in {}, as inputs only; the last gap is {} up to {}.",
                                      counted(filled, "missing value"), input.name,
                                      counted(gaps.size(), "gap"), counted(gaps.back().size(), "step"),
                                      data_.time_text(gaps.back().end - 1)));
  }

  void append_tails() {
    std::vector<bool> needs_tail(data_.rows);
    for (const GapStart& gap : gap_starts_)
      std::fill_n(needs_tail.begin() + gap.rows.begin, gap.rows.size(), true);
    int next_row = data_.rows + data_.horizon;
    const size_t all_rows = next_row + kTailSteps * std::count(needs_tail.begin(), needs_tail.end(), true);
    data_.inputs.reserve(all_rows * data_.width());
    data_.inputs.resize(all_rows * data_.width());

    data_.tail_rows.resize(data_.rows);
    for (int origin = 0; origin < data_.rows; ++origin) {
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
  std::vector<GapStart> gap_starts_;
  std::vector<std::string> filled_features_;
};

}  // namespace

void write_inputs(Table& table, const Grid& grid, Dataset& data) { InputWriter(table, grid, data).write(); }

}  // namespace tidegate::detail
