#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/date_column.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/number_text.hpp>
#include <tidegate/datasets/detail/spacing.hpp>
#include <tidegate/datasets/detail/time_text.hpp>

#include <cmath>
#include <functional>
#include <tuple>

namespace tidegate::detail {
namespace {

constexpr std::pair<DateOrder, std::string_view> kOrders[] = {{DateOrder::day_first, "day-first"},
                                                              {DateOrder::month_first, "month-first"},
                                                              {DateOrder::year_first, "year-first"}};

/// One way to read a column, as far as it got.
struct Reading {
  RowTimes times;
  std::string_view bad_cell;
  std::string_view problem;
  bool depends_on_order = false;
  bool has_short_year = false;
  bool may_lack_year = false;  ///< "Jan-05" is a month of 2005, or a day of no year.

  bool is_complete() const { return problem.empty(); }
};

/// "1-01" or "31/12" is too short to hold a year.
std::string_view why_unreadable(std::string_view cell) {
  const bool is_two_short_numbers =
      cell.size() <= 5 && is_digit(cell.front()) && is_digit(cell.back()) && cell.find_first_of("-/") <= 2;
  return is_two_short_numbers ? "has no calendar year" : "cannot be read as a time";
}

Reading read_with(const Cells& cells, const std::function<std::optional<Stamp>(std::string_view)>& parse) {
  Reading reading;
  std::optional<bool> has_offsets;
  for (const std::string_view cell : cells) {
    const auto stamp = is_missing_word(cell) ? Stamp{kNoTime} : parse(cell);
    if (stamp && stamp->local != kNoTime && !has_offsets) has_offsets = stamp->offset_minutes.has_value();
    if (!stamp || (stamp->local != kNoTime && has_offsets != stamp->offset_minutes.has_value())) {
      reading.bad_cell = cell;
      reading.problem = stamp ? "differs from the rows above in stating a UTC offset" : why_unreadable(cell);
      break;
    }
    reading.times.local.push_back(stamp->local);
    reading.times.offsets.push_back(stamp->offset_minutes.value_or(0));
    reading.depends_on_order |= stamp->depends_on_order;
    reading.has_short_year |= stamp->has_short_year;
    reading.may_lack_year |= stamp->has_short_year && stamp->lacks_day;
  }
  if (!has_offsets.value_or(false)) reading.times.offsets = {};
  return reading;
}

struct Spread {
  double unevenness;  ///< 1 when the times fill their grid exactly. Swapping day and month scatters them.
  double span;
};

Spread spread_of(const Reading& reading) {
  std::vector<Time> times = reading.times.local;
  std::erase(times, kNoTime);
  times = distinct_sorted(std::move(times));
  const double span = times.back() - times.front();
  const double steps_per_time = (1 + span / nominal_length(infer_step(times, true))) / times.size();
  return {std::max(steps_per_time, 1 / steps_per_time), span};
}

bool is_clearly_better(const Reading& reading, const Reading& other) {
  const Spread own = spread_of(reading);
  const Spread rival = spread_of(other);
  if (1.5 * own.unevenness < rival.unevenness) return true;
  // The days of a month are as even when they are taken for years, but then they span decades.
  const bool differ_in_year = reading.times.format == "year-first" || other.times.format == "year-first";
  return differ_in_year && own.unevenness < 1.2 * rival.unevenness && 10 * own.span < rival.span;
}

std::vector<Reading> possible_readings(const Cells& cells, const std::string& format) {
  std::vector<Reading> readings;
  for (const auto& order : kOrders) {
    if (!format.empty() && format != order.second) continue;
    Reading reading = read_with(cells, [&](std::string_view cell) { return parse_stamp(cell, order.first); });
    reading.times.format = reading.depends_on_order ? order.second : format;
    const bool is_settled = reading.is_complete() && !reading.depends_on_order;
    const auto is_same = [&](const Reading& other) { return other.times.local == reading.times.local; };
    if (std::ranges::none_of(readings, is_same)) readings.push_back(std::move(reading));
    if (is_settled) break;
  }
  if (readings.empty()) {
    refuse(
        "--time-format must be day-first, month-first, year-first or a pattern such as '%d.%m.%Y %H:%M', not "
        "'{}'.",
        format);
  }
  return readings;
}

/// Each cell as a number, NaN where it is missing; nothing if any is text.
std::optional<std::vector<double>> read_numbers(const Cells& cells) {
  std::vector<double> numbers;
  for (const std::string_view cell : cells) {
    auto quantity = parse_quantity(cell, '.');
    if (!quantity) quantity = parse_quantity(cell, ',');
    if (quantity ? !quantity->unit.empty() : !is_missing_word(cell)) return std::nullopt;
    numbers.push_back(quantity ? quantity->value : NAN);
  }
  return numbers;
}

bool all_whole(const std::vector<double>& numbers) {
  return std::ranges::all_of(
      numbers, [](double number) { return std::isnan(number) || number == std::floor(number); });
}

RowTimes times_from(const std::vector<double>& numbers, const std::function<Time(double)>& convert) {
  RowTimes times;
  for (const double number : numbers) times.local.push_back(std::isnan(number) ? kNoTime : convert(number));
  return times;
}

}  // namespace

RowTimes read_dates(const RawTable& raw, const Cells& cells, const std::string& name,
                    const std::string& format) {
  std::vector<Reading> readings;
  if (is_pattern(format)) {
    readings.push_back(read_with(cells, [&](std::string_view cell) { return parse_stamp(cell, format); }));
    readings[0].times.format = format;
  } else {
    readings = possible_readings(cells, format);
  }
  const Reading& furthest =
      *std::ranges::max_element(readings, {}, [](const Reading& r) { return r.times.local.size(); });
  if (!furthest.is_complete()) {
    refuse(
        "{}, row {}, column '{}': '{}' {}{}. Correct it, describe it with --time-format, or use --time none "
        "for row order.",
        raw.source, raw.lines[furthest.times.local.size()], name, furthest.bad_cell, furthest.problem,
        format.empty() ? "" : " (" + format + ")");
  }
  std::erase_if(readings, [](const Reading& reading) { return !reading.is_complete(); });

  for (Reading& reading : readings) {
    const auto beats = [&](const Reading& other) {
      return &other == &reading || is_clearly_better(reading, other);
    };
    if (!std::ranges::all_of(readings, beats)) continue;
    RowTimes& times = reading.times;
    if (reading.may_lack_year && !std::ranges::is_sorted(times.local) &&
        !std::ranges::is_sorted(times.local, std::greater())) {
      refuse(
          "{}, column '{}': dates such as '{}' seem to have no year. Add it, or use --time none for row "
          "order.",
          raw.source, name, *cells.begin());
    }
    if (readings.size() > 1) {
      times.notes.push_back(
          fmt::format("Read '{}' {}, which spaces the rows most evenly; --time-format overrides that.", name,
                      times.format));
    }
    if (reading.has_short_year) {
      times.notes.push_back(fmt::format("Read the two-digit years of '{}' as {} to {}.", name,
                                        kFirstShortYear, kFirstShortYear + 99));
    }
    return std::move(times);
  }
  refuse(
      "{}, column '{}': dates such as '{}' can be read in two ways. Choose with --time-format {} or "
      "--time-format {}.",
      raw.source, name, first_filled_cells(cells)[0], readings[0].times.format, readings[1].times.format);
}

std::optional<RowTimes> read_numeric_dates(const RawTable& raw, int column) {
  const Cells& cells = raw.columns[column];
  const auto numbers = read_numbers(cells);
  if (!numbers) return std::nullopt;
  double low = NAN;
  double high = NAN;
  for (const double number : *numbers)
    std::tie(low, high) = std::pair(std::fmin(low, number), std::fmax(high, number));

  if (all_whole(*numbers) && low >= 1000 && (high <= 2500 || low > 1e5)) {
    Reading reading = read_with(cells, [](std::string_view cell) {
      drop_suffix(cell, ".0");
      return parse_stamp(cell, DateOrder::year_first);
    });
    if (reading.is_complete()) return std::move(reading.times);
  }
  if (low >= 10'000 && high < 80'000) {
    // A spreadsheet's fractions of a day are rarely exact.
    RowTimes times = times_from(
        *numbers, [&](double days) { return std::llround((days - raw.serial_of_1970) * 86'400) * kSecond; });
    times.notes.push_back(fmt::format("Read '{}' as spreadsheet serial dates.", raw.names[column]));
    return times;
  }
  // Unix times from 1973 to 2128, in seconds, milli-, micro- or nanoseconds.
  for (const double per_second : {1.0, 1e3, 1e6, 1e9}) {
    if (high >= 1e8 * per_second && high < 5e9 * per_second && low > -5e9 * per_second) {
      RowTimes times =
          times_from(*numbers, [&](double count) { return std::llround(count * (kSecond / per_second)); });
      times.is_unix_time = true;
      return times;
    }
  }
  return std::nullopt;
}

std::optional<RowTimes> read_step_numbers(const Cells& cells) {
  const auto numbers = read_numbers(cells);
  const auto is_huge = [](double number) { return std::abs(number) > 1e15; };
  if (!numbers || !all_whole(*numbers) || std::ranges::any_of(*numbers, is_huge)) return std::nullopt;
  RowTimes times = times_from(*numbers, [](double number) { return std::llround(number); });
  times.has_calendar = false;
  return times;
}

}  // namespace tidegate::detail
