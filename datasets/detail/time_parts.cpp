#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/number_text.hpp>
#include <tidegate/datasets/detail/time_parts.hpp>
#include <tidegate/datasets/detail/time_text.hpp>

#include <cmath>

namespace tidegate::detail {
namespace {

struct PartRule {
  std::string_view word;
  int low;
  int high;
  std::string_view names;  ///< Each between spaces.
};

/// In the order of TimePart.
constexpr PartRule kRules[] = {{"year", 1000, 2500, " year yr yyyy yy jahr ano año année "},
                               {"week", 1, 53, " week wk weekofyear isoweek "},
                               {"quarter", 1, 4, " quarter qtr "},
                               {"month", 1, 12, " month mo mon mnth mm monat mes mois "},
                               {"day of the year", 1, 366, " doy dayofyear yday julianday "},
                               {"day", 1, 31, " day dy dd dayofmonth tag dia día jour "},
                               {"hour", 0, 24, " hour hours hr hh he hourending hourofday stunde "},
                               {"time of day", 0, 0, " time timeofday hhmm clock zeit uhrzeit hora heure "},
                               {"minute", 0, 59, " minute minutes min mi mn "},
                               {"second", 0, 59, " second seconds sec ss "},
                               {"weekday", 0, 7, " weekday dayofweek dow dayname "}};

constexpr std::string_view kTimeWords[] = {"date",  "dates", "time",  "datetime", "timestamp",
                                           "datum", "fecha", "epoch", "unix",     "ds",
                                           "ts",    "dt",    "period"};

const PartRule& rule_of(TimePart part) { return kRules[static_cast<int>(part)]; }

/// The words of "Start_time" or "startTime", in lower case, without a unit in brackets.
std::vector<std::string> words_of(std::string_view name) {
  name = name.substr(0, name.find_first_of("(["));
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  std::vector<std::string> words(1);
  for (size_t i = 0; i < name.size(); ++i) {
    const bool in_word = is_letter(name[i]) || is_digit(name[i]) || !is_ascii(name[i]);
    if (!in_word || (i > 0 && is_capital(name[i]) && !is_capital(name[i - 1]))) words.emplace_back();
    if (in_word) words.back() += lower_case(name.substr(i, 1));
  }
  return words;
}

/// The part's number, or for a time of day its milliseconds.
std::optional<Stamp> parse_part(std::string_view cell, TimePart part) {
  if (part == TimePart::clock) {
    // A spreadsheet writes a time of day that has lost its format as a fraction of the day.
    const double days = cell.starts_with("0.") && cell.size() > 4 ? parse_plain_number(cell).value_or(1) : 1;
    return days < 1 ? Stamp{std::llround(days * 86'400) * kSecond} : parse_clock(cell);
  }
  if (part == TimePart::quarter && !drop_prefix(cell, "Q")) drop_prefix(cell, "q");
  std::optional<double> number = parse_plain_number(cell);
  if (!number && part == TimePart::month) number = month_from_name(lower_case(cell));
  if (!number || *number != std::floor(*number) || *number < rule_of(part).low ||
      *number > rule_of(part).high) {
    return std::nullopt;
  }
  return Stamp{static_cast<Time>(*number)};
}

std::optional<Time> moved_on(Time time, TimePart part, Time value) {
  switch (part) {
    case TimePart::year: return midnight({static_cast<int>(value)});
    case TimePart::week: return iso_week_start(date_of(time).year, value);
    case TimePart::quarter: return midnight_in_month(month_number(time) + 3 * (value - 1), 1);
    case TimePart::month: return midnight_in_month(month_number(time) + value - 1, 1);
    case TimePart::day_of_year:
    case TimePart::day: {
      const Time moved = time + (value - 1) * kDay;
      const int months = part == TimePart::day ? 1 : 12;
      return month_number(moved) - month_number(time) < months ? std::optional(moved) : std::nullopt;
    }
    case TimePart::clock: return time + value;
    case TimePart::hour: return time + value * kHour;
    case TimePart::minute: return time + value * kMinute;
    case TimePart::second: return time + value * kSecond;
    case TimePart::weekday: break;
  }
  return time;
}

/// Whether a column of times of day is written 0, 30, 100, 130, in which 30 is not an hour.
bool is_hours_and_minutes(const Cells& cells) {
  for (const std::string_view cell : cells) {
    if (parse_plain_number(cell).value_or(0) >= 100) return true;
  }
  return false;
}

std::string padded_to_four(std::string_view cell) { return fmt::format("{:0>4}", cell); }

}  // namespace

std::optional<TimePart> part_named(std::string_view name) {
  const std::string key = fmt::format(" {} ", fmt::join(words_of(name), ""));
  for (size_t i = 0; i < std::size(kRules); ++i) {
    if (kRules[i].names.contains(key)) return static_cast<TimePart>(i);
  }
  return std::nullopt;
}

bool is_time_name(std::string_view name) {
  // "Time" and "Time UTC" name the time, but "response time" is a measurement.
  const std::vector<std::string> words = words_of(name);
  const auto is_date_word = [](const std::string& word) { return word == "date" || word == "timestamp"; };
  return is_one_of(words[0], kTimeWords) || std::ranges::any_of(words, is_date_word) ||
         part_named(name).value_or(TimePart::hour) <= TimePart::day;
}

bool can_be_part(const Cells& cells, TimePart part) {
  const auto sample = first_filled_cells(cells);
  const bool pad = part == TimePart::clock && is_hours_and_minutes(cells);
  const auto fits = [&](std::string_view cell) {
    return parse_part(pad ? padded_to_four(cell) : cell, part).has_value();
  };
  // One mistyped cell should be reported as such, not hide the column.
  return 10 * std::ranges::count_if(sample, fits) > 8 * std::ssize(sample);
}

void add_part(const RawTable& raw, PartColumn column, RowTimes& times) {
  const Cells& cells = raw.columns[column.column];
  const bool pad = column.part == TimePart::clock && is_hours_and_minutes(cells);
  times.local.resize(raw.lines.size());
  size_t row = 0;
  for (const std::string_view cell : cells) {
    Time& time = times.local[row];
    if (is_missing_word(cell)) time = kNoTime;
    if (time != kNoTime) {
      const auto value = parse_part(pad ? padded_to_four(cell) : cell, column.part);
      const auto moved = value ? moved_on(time, column.part, value->local) : std::nullopt;
      if (!value || !moved) {
        refuse(
            "{}, row {}, column '{}': '{}' is not a possible {}. Correct it, or name the time columns with "
            "--time.",
            raw.source, raw.lines[row], raw.names[column.column], cell, rule_of(column.part).word);
      }
      time = *moved;
      if (value->offset_minutes) {
        times.offsets.resize(raw.lines.size());
        times.offsets[row] = *value->offset_minutes;
      }
    }
    ++row;
  }
}

}  // namespace tidegate::detail
