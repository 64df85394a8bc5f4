#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/time_text.hpp>

#include <array>
#include <ctime>
#include <span>
#include <utility>

namespace tidegate::detail {
namespace {

constexpr std::string_view kMonths[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
constexpr std::string_view kWeekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                          "friday", "saturday", "sunday"};
constexpr std::string_view kFillerWords[] = {"st", "nd", "rd", "th", "of", "at", "m", "h"};
constexpr std::pair<std::string_view, int> kZoneHours[] = {
    {"z", 0},    {"utc", 0},  {"gmt", 0},  {"bst", 1},  {"cet", 1},  {"cest", 2}, {"eet", 2},  {"eest", 3},
    {"est", -5}, {"edt", -4}, {"cst", -6}, {"cdt", -5}, {"mst", -7}, {"mdt", -6}, {"pst", -8}, {"pdt", -7}};

std::optional<int> abbreviation_index(std::string_view word, std::span<const std::string_view> names) {
  for (size_t i = 0; word.size() >= 3 && i < names.size(); ++i) {
    if (names[i].starts_with(word)) return static_cast<int>(i);
  }
  return std::nullopt;
}

/// The value of at most nine digits.
int to_int(std::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  return value;
}

std::string_view take_while(std::string_view& text, bool (*accept)(char)) {
  const std::string_view run = text.substr(0, std::ranges::find_if_not(text, accept) - text.begin());
  text.remove_prefix(run.size());
  return run;
}

Time fraction_of_second(std::string_view digits) {
  return to_int((std::string(digits) + "000").substr(0, 3));
}

/// The pieces of a written time, before anything says which is the day and which the month.
struct Pieces {
  std::array<int, 3> numbers{};
  std::array<size_t, 3> lengths{};
  int count = 0;
  int named_month = 0;  ///< From a month's name or a quarter.
  int week = 0;
  std::optional<Time> clock;
  std::optional<int> offset_minutes;

  int date_fields() const { return count + (named_month > 0) + (week > 0); }
};

class Scanner {
 public:
  Scanner(std::string_view text, bool clock_only) : rest_(text), expect_clock_(clock_only) {}

  std::optional<Pieces> scan() {
    if (!expect_clock_) take_iso_start();
    while (!rest_.empty()) {
      const char next = rest_.front();
      if (!(is_digit(next) ? number() : is_letter(next) ? word() : punctuation())) return std::nullopt;
    }
    return pieces_;
  }

 private:
  std::string_view digits() { return take_while(rest_, is_digit); }

  /// A short cut for the commonest spelling, which leaves the scanner where the long way would.
  void take_iso_start() {
    constexpr std::string_view kShape = "0000-00-00";
    const auto fits = [](char c, char shape) { return shape == '0' ? is_digit(c) : c == shape; };
    if (rest_.size() <= kShape.size() || (rest_[kShape.size()] != ' ' && rest_[kShape.size()] != 'T') ||
        !std::ranges::equal(rest_.substr(0, kShape.size()), kShape, fits))
      return;
    for (const std::string_view field : {rest_.substr(0, 4), rest_.substr(5, 2), rest_.substr(8, 2)})
      date_number(field);
    rest_.remove_prefix(kShape.size() + 1);
  }

  /// Skips one of `marks` if a digit follows it.
  bool skip_mark(std::string_view marks) {
    if (rest_.size() < 2 || !marks.contains(rest_[0]) || !is_digit(rest_[1])) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool number() {
    std::string_view run = digits();
    const bool is_hour = run.size() <= 2 && rest_.starts_with(':');
    if (!pieces_.clock && (expect_clock_ || is_hour || pieces_.date_fields() == 3)) return clock(run);
    if (run.size() <= 4) return date_number(run);
    // A run such as 202401, 20240131 or 202401311800.
    if (pieces_.date_fields() > 0 || run.size() % 2 != 0 ||
        !(run.starts_with("19") || run.starts_with("20"))) {
      return false;
    }
    for (size_t length = 4; pieces_.count < 3 && !run.empty(); length = 2) {
      date_number(run.substr(0, length));
      run.remove_prefix(length);
    }
    return run.empty() || clock(run);
  }

  bool date_number(std::string_view run) {
    if (pieces_.date_fields() == 3) return false;
    pieces_.numbers[pieces_.count] = to_int(run);
    pieces_.lengths[pieces_.count++] = run.size();
    return true;
  }

  bool clock(std::string_view run) {
    if (run.size() > 6) return false;
    std::array<int, 3> parts{};
    size_t count = 0;
    for (size_t length = 2 - run.size() % 2; !run.empty(); length = 2) {
      parts[count++] = to_int(run.substr(0, length));
      run.remove_prefix(length);
    }
    while (count < 3 && skip_mark(":.h")) {
      run = digits();
      if (run.size() > 2) return false;
      parts[count++] = to_int(run);
    }
    takes_offset_ = count > 1 || pieces_.date_fields() > 0;
    pieces_.clock = parts[0] * kHour + parts[1] * kMinute + parts[2] * kSecond;
    if (count == 3 && skip_mark(".,")) *pieces_.clock += fraction_of_second(digits());
    return *pieces_.clock <= kDay && parts[1] < 60 && parts[2] <= 60;
  }

  bool word() {
    std::string name = lower_case(take_while(rest_, is_letter));
    if (name == "t") {
      expect_clock_ = true;
      return pieces_.date_fields() > 0;
    }
    if ((name == "a" || name == "p") && (drop_prefix(rest_, ".m") || drop_prefix(rest_, ".M"))) name += 'm';
    if (name == "am" || name == "pm") {
      if (!pieces_.clock || *pieces_.clock >= 13 * kHour) return false;
      pieces_.clock = *pieces_.clock % (12 * kHour) + (name == "pm" ? 12 * kHour : 0);
      return true;
    }
    if (name == "q" || name == "w") {
      const std::string_view run = digits();
      if (run.size() > 2 || to_int(run) == 0) return false;
      return name == "q" ? set_once(pieces_.named_month, 3 * to_int(run) - 2)
                         : set_once(pieces_.week, to_int(run));
    }
    if (const auto month = month_from_name(name)) return set_once(pieces_.named_month, *month);
    for (const auto& [zone, hours] : kZoneHours) {
      if (name != zone) continue;
      pieces_.offset_minutes = pieces_.offset_minutes.value_or(hours * 60);
      return true;
    }
    return is_one_of(name, kFillerWords) || abbreviation_index(name, kWeekdays);
  }

  bool set_once(int& field, int value) const {
    return pieces_.date_fields() < 3 && std::exchange(field, value) == 0;
  }

  bool punctuation() {
    const char mark = rest_.front();
    if (takes_offset_ && (mark == '+' || mark == '-') && skip_mark("+-")) return offset(mark == '-' ? -1 : 1);
    rest_.remove_prefix(1);
    // Other scripts put their own signs between the fields, as in 2024年1月31日.
    return !is_ascii(mark) || std::string_view(" -/.,:_'").contains(mark);
  }

  bool offset(int sign) {
    std::string run(digits());
    if (run.size() <= 2) run += skip_mark(":") ? digits() : "00";
    if (run.size() > 4) return false;
    const int hours = to_int(run) / 100;
    const int minutes = to_int(run) % 100;
    pieces_.offset_minutes = sign * (hours * 60 + minutes);
    return hours <= 14 && minutes < 60;
  }

  std::string_view rest_;
  bool expect_clock_;
  bool takes_offset_ = false;  ///< Not after a bare hour: "10-12" is a range.
  Pieces pieces_;
};

/// Which of the numbers are the year, the month and the day; -1 for one that is not among them.
struct Roles {
  int year;
  int month;
  int day;
  bool depends_on_order = false;
};

std::optional<Roles> assign_roles(const Pieces& pieces, DateOrder order) {
  if (pieces.count == 0) return std::nullopt;
  const int last = pieces.count - 1;
  const bool starts_with_year = pieces.lengths[0] == 4;
  const bool ends_with_year = pieces.lengths[last] == 4;
  const bool month_is_given = pieces.named_month > 0 || pieces.week > 0;
  if (pieces.count == 1) {
    return starts_with_year || pieces.named_month > 0 ? std::optional(Roles{0, -1, -1}) : std::nullopt;
  }
  if (pieces.count == 2 && !month_is_given) {
    if (starts_with_year == ends_with_year) return std::nullopt;
    return starts_with_year ? Roles{0, 1, -1} : Roles{1, 0, -1};
  }
  const bool year_first = starts_with_year || (order == DateOrder::year_first && !ends_with_year);
  if (month_is_given) {
    const bool depends = !starts_with_year && !ends_with_year;
    return year_first ? Roles{0, -1, 1, depends} : Roles{1, -1, 0, depends};
  }
  if (year_first) return Roles{0, 1, 2, !starts_with_year};
  if (order == DateOrder::year_first) return std::nullopt;
  return order == DateOrder::day_first ? Roles{2, 1, 0, true} : Roles{2, 0, 1, true};
}

}  // namespace

std::optional<int> month_from_name(std::string_view word) {
  const auto index = abbreviation_index(word, kMonths);
  return index ? std::optional(*index + 1) : std::nullopt;
}

std::optional<Stamp> parse_stamp(std::string_view text, DateOrder order) {
  const auto pieces = Scanner(text, false).scan();
  if (!pieces) return std::nullopt;
  const auto roles = assign_roles(*pieces, order);
  if (!roles || pieces->lengths[roles->year] % 2 != 0 || (roles->day < 0 && pieces->clock))
    return std::nullopt;

  Stamp stamp{0, pieces->offset_minutes, roles->depends_on_order, pieces->lengths[roles->year] == 2,
              roles->day < 0};
  Date date{pieces->numbers[roles->year],
            roles->month < 0 ? std::max(1, pieces->named_month) : pieces->numbers[roles->month],
            roles->day < 0 ? 1 : pieces->numbers[roles->day]};
  if (stamp.has_short_year) date.year = kFirstShortYear + floor_mod(date.year - kFirstShortYear, 100);
  if (!is_valid(date) || pieces->week > 53) return std::nullopt;
  stamp.local = midnight(date) + pieces->clock.value_or(0);
  if (pieces->week > 0) stamp.local += iso_week_start(date.year, pieces->week) - midnight({date.year});
  return stamp;
}

bool is_stamp(std::string_view text) {
  return parse_stamp(text, DateOrder::day_first) || parse_stamp(text, DateOrder::month_first) ||
         parse_stamp(text, DateOrder::year_first);
}

std::optional<Stamp> parse_stamp(std::string_view text, const std::string& pattern) {
  const std::string cell(text);
  const size_t fraction_at = pattern.find("%f");
  std::tm fields{.tm_mday = 1, .tm_year = 70};
  Stamp stamp;
  const char* end = strptime(cell.c_str(), pattern.substr(0, fraction_at).c_str(), &fields);
  if (end != nullptr && fraction_at != std::string::npos) {
    std::string_view rest = end;
    stamp.local = fraction_of_second(take_while(rest, is_digit));
    end =
        strptime(cell.c_str() + cell.size() - rest.size(), pattern.substr(fraction_at + 2).c_str(), &fields);
  }
  // %s gives any year, and a week's number any day.
  if (end == nullptr || *end != '\0' || fields.tm_year > 9999 || fields.tm_mon < 0 || fields.tm_mday < 1)
    return std::nullopt;
  const Date date{fields.tm_year + 1900, fields.tm_mon + 1, fields.tm_mday};
  if (!is_valid(date)) return std::nullopt;
  stamp.local += midnight(date) + fields.tm_hour * kHour + fields.tm_min * kMinute + fields.tm_sec * kSecond;
  // strptime gives %s on this machine's clock, and says how far that is from UTC.
  if (pattern.contains("%s")) stamp.local -= fields.tm_gmtoff * kSecond;
  if (pattern.contains("%z")) stamp.offset_minutes = static_cast<int>(fields.tm_gmtoff / 60);
  return stamp;
}

std::optional<Stamp> parse_clock(std::string_view text) {
  const auto pieces = Scanner(text, true).scan();
  if (!pieces || !pieces->clock || pieces->date_fields() > 0) return std::nullopt;
  return Stamp{*pieces->clock, pieces->offset_minutes};
}

bool looks_like_time(std::string_view text) {
  const auto pieces = Scanner(text, false).scan();
  return pieces && (pieces->date_fields() >= 2 || pieces->clock);
}

}  // namespace tidegate::detail
