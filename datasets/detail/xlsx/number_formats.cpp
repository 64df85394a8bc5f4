#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/number_text.hpp>
#include <tidegate/datasets/detail/xlsx/number_formats.hpp>

#include <fmt/format.h>

#include <cmath>

namespace tidegate::detail {
namespace {

using Shows = NumberFormat::Shows;

/// The code's first section without its literal text, colours and locale. "[h]" keeps its letter.
std::string placeholders_of(std::string_view code) {
  std::string kept;
  for (size_t i = 0; i < code.size() && code[i] != ';'; ++i) {
    if (code[i] == '\\' || code[i] == '_' || code[i] == '*') {
      ++i;
    } else if (code[i] == '"' || code[i] == '[') {
      const size_t end = std::min(code.find(code[i] == '"' ? '"' : ']', i + 1), code.size());
      const std::string_view inside = code.substr(i + 1, end - i - 1);
      if (code[i] == '[' && inside.find_first_not_of("hmsHMS") == std::string_view::npos) kept += inside;
      i = end;
    } else {
      kept += code[i];
    }
  }
  return lower_case(kept);
}

/// A fraction of a day is rarely exact, least of all after a formula has added it up.
Time milliseconds_of(double days, NumberFormat format) {
  constexpr Time kDrift = 45;
  const Time exact = std::llround(days * kDay);
  const Time whole_second = floor_div(exact + kSecond / 2, kSecond) * kSecond;
  return format.has_fraction_of_second || std::abs(exact - whole_second) > kDrift ? exact : whole_second;
}

std::string clock_text(Time time) {
  const std::string stamp = iso_time(time);
  return fmt::format("{:02}{}", time / kHour, stamp.substr(stamp.find(':')));
}

}  // namespace

NumberFormat built_in_format(int id) {
  const auto within = [id](int low, int high) { return id >= low && id <= high; };
  if (within(18, 21) || within(32, 33) || within(45, 47)) return {Shows::clock, id == 47};
  return {within(14, 22) || within(27, 36) || within(50, 58) ? Shows::date : Shows::number};
}

NumberFormat parse_format(std::string_view code) {
  const std::string placeholders = placeholders_of(code);
  const auto has_any = [&](const char* signs) {
    return placeholders.find_first_of(signs) != std::string::npos;
  };
  const bool has_fraction = placeholders.contains("s.0");
  if (!has_any("ymdhs") || (has_any("0#?") && !has_fraction)) return {};
  return {has_any("hs") && !has_any("yd") ? Shows::clock : Shows::date, has_fraction};
}

std::string stored_number_text(double number, NumberFormat format, int serial_of_1970) {
  constexpr double kYear1 = -690'000, kYear9999 = 2'950'000, kLongestDuration = 1000;
  if (format.shows == Shows::number || number < kYear1 || number > kYear9999)
    return exact_number_text(number);
  Time time = milliseconds_of(number, format);
  const bool is_1900 = serial_of_1970 == kSerialOf1970;
  const double clock_limit = format.shows == Shows::clock ? kLongestDuration : is_1900;
  if (number >= 0 && number < clock_limit) return clock_text(time);
  // The 1900 system counts a 29 February that 1900 did not have.
  if (is_1900 && number >= 1 && number < 60) time += kDay;
  const std::string stamp = iso_time(time - serial_of_1970 * kDay);
  return time_of_day(time) == 0 ? stamp.substr(0, stamp.find('T')) : stamp;
}

}  // namespace tidegate::detail
