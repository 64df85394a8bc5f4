#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/column_names.hpp>
#include <tidegate/datasets/detail/layout.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/spacing.hpp>
#include <tidegate/datasets/detail/time_columns.hpp>
#include <tidegate/datasets/detail/time_parts.hpp>
#include <tidegate/datasets/detail/time_text.hpp>

#include <functional>
#include <numeric>
#include <set>

namespace tidegate::detail {
namespace {

bool mostly(const Cells& cells, const std::function<bool(std::string_view)>& test) {
  const auto sample = first_filled_cells(cells);
  return 2 * std::ranges::count_if(sample, test) > std::ssize(sample);
}

bool holds(const Cells& cells, CellKind kind) {
  return mostly(cells, [&](std::string_view cell) { return kind_of(cell) == kind; });
}

/// Whether so many rows share their time that a smaller part of it must be in another column.
bool is_too_coarse(const std::vector<Time>& times) {
  return 4 * distinct_sorted(times).size() <= 3 * times.size();
}

/// The parts that may follow a part. A whole date counts as a day.
std::vector<TimePart> parts_after(TimePart part) {
  using enum TimePart;
  switch (part) {
    case year: return {month, day_of_year, quarter, week};
    case month: return {day};
    case day:
    case day_of_year: return {hour, clock};
    case hour: return {minute};
    case minute: return {second};
    default: return {};
  }
}

class TimeFinder {
 public:
  TimeFinder(const RawTable& raw, std::string format) : raw_(raw), format_(std::move(format)) {}

  TimeColumns row_order() const {
    TimeColumns found{{}, {.local = std::vector<Time>(raw_.lines.size()), .has_calendar = false}};
    std::ranges::iota(found.times.local, 1);
    return found;
  }

  TimeColumns named(std::vector<int> columns) const {
    if (columns.size() > 1 && is_pattern(format_) && !holds_dates(columns[0])) return joined(columns);
    const auto rank = [&](int column) {
      return holds_dates(column) ? TimePart::year
                                 : part_named(raw_.names[column]).value_or(TimePart::weekday);
    };
    const auto is_known = [&](int column) { return rank(column) != TimePart::weekday; };
    if (std::ranges::all_of(columns, is_known)) std::ranges::sort(columns, {}, rank);

    TimeColumns found{{columns[0]}, whole_column(columns[0])};
    TimePart last = last_part(found);
    for (size_t i = 1; i < columns.size(); ++i) {
      const auto part = part_of(columns[i], parts_after(last), false);
      if (!part) {
        refuse(
            "{}: column '{}' does not continue the time in '{}'. Give --time a date and a time of day, "
            "or year, month, day, hour and minute.",
            raw_.source, raw_.names[columns[i]], raw_.names[columns[i - 1]]);
      }
      extend(found, {last = *part, columns[i]});
    }
    return found;
  }

  TimeColumns automatic() const {
    std::optional<TimeColumns> found = written_dates();
    if (!found) found = numeric_dates();
    if (!found) return without_dates();
    refine(*found);
    return std::move(*found);
  }

 private:
  int width() const { return static_cast<int>(raw_.columns.size()); }

  bool holds_dates(int column) const {
    if (raw_.dates.contains(column)) return true;
    return mostly(raw_.columns[column], [&](std::string_view cell) {
      return is_pattern(format_) ? parse_stamp(cell, format_).has_value()
                                 : kind_of(cell) == CellKind::time && is_stamp(cell);
    });
  }

  RowTimes dates_in(int column) const {
    if (const auto known = raw_.dates.find(column); known != raw_.dates.end())
      return {known->second.local, known->second.offsets};
    return read_dates(raw_, raw_.columns[column], raw_.names[column], format_);
  }

  RowTimes whole_column(int column) const {
    if (!is_pattern(format_) && !raw_.dates.contains(column)) {
      if (auto times = read_numeric_dates(raw_, column)) return std::move(*times);
      if (auto times = read_step_numbers(raw_.columns[column])) return std::move(*times);
    }
    return dates_in(column);
  }

  /// For a pattern that spans several columns.
  TimeColumns joined(const std::vector<int>& columns) const {
    std::vector<std::string> texts(raw_.lines.size());
    for (const int column : columns) {
      auto text = texts.begin();
      for (const std::string_view cell : raw_.columns[column]) (text++)->append(" ").append(cell);
    }
    Cells cells;
    for (const std::string& text : texts) cells.push_back(trimmed(text));
    return {columns, read_dates(raw_, cells, raw_.names[columns[0]], format_)};
  }

  /// Of several date columns, the one that changes most often: the time rather than its day.
  std::optional<TimeColumns> written_dates() const {
    std::optional<int> best;
    size_t most_distinct = 0;
    for (int column = 0; column < width(); ++column) {
      if (!holds_dates(column)) continue;
      const auto sample = first_filled_cells(raw_.columns[column]);
      const size_t distinct = std::set(sample.begin(), sample.end()).size();
      if (10 * distinct <= 11 * most_distinct) continue;
      best = column;
      most_distinct = distinct;
    }
    if (!best) return std::nullopt;
    return TimeColumns{{*best}, dates_in(*best)};
  }

  /// Numbers are dates only under a name that says so, or as years that count up in the first column.
  std::optional<TimeColumns> numeric_dates() const {
    std::optional<TimeColumns> best;
    size_t most_distinct = 0;
    for (int column = 0; column < width() && !is_pattern(format_); ++column) {
      const bool is_named = is_time_name(raw_.names[column]);
      if (!is_named && (column > 0 || width() == 1)) continue;
      auto times = read_numeric_dates(raw_, column);
      if (!times || !(is_named || counts_through_dates(column, times->local))) continue;
      const size_t distinct = distinct_sorted(times->local).size();
      if (distinct <= most_distinct) continue;
      best = TimeColumns{{column}, std::move(*times)};
      most_distinct = distinct;
    }
    return best;
  }

  bool counts_through_dates(int column, const std::vector<Time>& times) const {
    const auto is_recent_date = [](std::string_view cell) {
      return is_stamp(cell) && cell >= "1600" && cell < "2100";
    };
    return mostly(raw_.columns[column], is_recent_date) &&
           (std::ranges::is_sorted(times) || std::ranges::is_sorted(times, std::greater()));
  }

  TimeColumns without_dates() const {
    for (int column = 0; column < width(); ++column) {
      // A column that is meant as the time and cannot be read is an error, which reading it words.
      const Cells& cells = raw_.columns[column];
      const bool is_meant = is_time_name(raw_.names[column]) || (column == 0 && holds(cells, CellKind::time));
      const bool is_readable = holds(cells, CellKind::number) || can_be_part(cells, TimePart::clock);
      if (is_meant && (is_pattern(format_) || (!is_readable && mostly(cells, has_digit)))) {
        return {{column}, read_dates(raw_, cells, raw_.names[column], format_)};
      }
    }
    if (is_pattern(format_)) {
      refuse("No column of {} follows --time-format '{}'. Name the time column with --time.", raw_.source,
             format_);
    }
    TimeColumns found = row_order();
    found.times.notes.emplace_back(
        "Found no dates, so the rows are taken in order; --time names a time column.");
    return found;
  }

  /// The smallest part that the first time column holds.
  TimePart last_part(const TimeColumns& found) const {
    if (!found.times.has_calendar) return TimePart::second;
    if (can_be_part(raw_.columns[found.columns[0]], TimePart::year)) return TimePart::year;
    const auto all = [&](auto test) {
      return std::ranges::all_of(found.times.local, [&](Time time) { return time == kNoTime || test(time); });
    };
    if (!all([](Time time) { return time_of_day(time) == 0; })) return TimePart::second;
    return TimePart::day;
  }

  /// Which of the parts a column holds. With `by_name`, plain numbers count only under the part's name.
  std::optional<TimePart> part_of(int column, const std::vector<TimePart>& parts, bool by_name) const {
    const Cells& cells = raw_.columns[column];
    const auto named_part = part_named(raw_.names[column]);
    const bool is_nameless = raw_.names[column] == fmt::format("column{}", column + 1);
    const auto fits = [&](TimePart part) {
      return std::ranges::contains(parts, part) && can_be_part(cells, part);
    };
    if (named_part && fits(*named_part)) return named_part;
    if (named_part == TimePart::hour || holds(cells, CellKind::time)) {
      return fits(TimePart::clock) ? std::optional(TimePart::clock) : std::nullopt;
    }
    if (by_name && !is_nameless) return std::nullopt;
    const auto part = std::ranges::find_if(parts, fits);
    return part == parts.end() ? std::nullopt : std::optional(*part);
  }

  void extend(TimeColumns& found, PartColumn next) const {
    add_part(raw_, next, found.times);
    found.columns.push_back(next.column);
  }

  /// Adds smaller parts for as long as they are needed: "hour of the peak" in a daily table is not.
  void refine(TimeColumns& found) const {
    for (TimePart last = last_part(found); !parts_after(last).empty();) {
      const bool is_needed = last < TimePart::day_of_year || is_too_coarse(found.times.local);
      const auto next = is_needed ? next_part(found, last) : std::nullopt;
      if (!next) return;
      extend(found, *next);
      last = next->part;
    }
  }

  std::optional<PartColumn> next_part(const TimeColumns& found, TimePart last) const {
    std::optional<PartColumn> best;
    const std::vector<TimePart> parts = parts_after(last);
    for (int column = 0; column < width(); ++column) {
      const auto part =
          !std::ranges::contains(found.columns, column) ? part_of(column, parts, true) : std::nullopt;
      if (!part) continue;
      // A column that only its place and values speak for must come next, and tell rows apart.
      const bool is_guess = !part_named(raw_.names[column]) && !holds(raw_.columns[column], CellKind::time);
      if (is_guess && (column != found.columns.back() + 1 || !is_too_coarse(found.times.local))) continue;
      if (!best || (*part > best->part && !is_guess)) best = PartColumn{*part, column};
    }
    return best;
  }

  const RawTable& raw_;
  std::string format_;
};

}  // namespace

TimeColumns read_time_columns(const RawTable& raw, const ReadOptions& options) {
  const TimeFinder finder(raw, options.time_format);
  const ColumnNames names(raw.source, raw.names);
  if (names.is_keyword(options.time, "none")) return finder.row_order();
  const std::vector<int> columns = names.require_list(options.time, "--time");
  return columns.empty() ? finder.automatic() : finder.named(columns);
}

}  // namespace tidegate::detail
