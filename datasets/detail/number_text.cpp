#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/number_text.hpp>

#include <charconv>
#include <cmath>
#include <string>

namespace tidegate::detail {
namespace {

constexpr std::string_view kMinusSigns[] = {"-", "−", "–"};
constexpr std::string_view kCurrencySigns[] = {"$", "€", "£", "¥", "₹", "R$", "US$"};
constexpr std::string_view kThousandsMarks[] = {".", ",", " ", "'", "’", kNoBreakSpace, kNarrowSpace};
constexpr std::string_view kMissingWords[] = {
    "na",     "n/a",     "n.a.", "nan",  "-nan", "nat",      "<na>",     "null",    "none",
    "nil",    "missing", "\\n",  "-",    "--",   "---",      "–",        "—",       "?",
    ".",      "..",      "...",  "#n/a", "#na",  "#ref!",    "#div/0!",  "#value!", "#num!",
    "#name?", "#null!",  "inf",  "+inf", "-inf", "infinity", "-infinity"};
constexpr size_t kLongestUnit = 10;

template <typename Words>
bool drop_any(bool (*drop)(std::string_view&, std::string_view), std::string_view& text, const Words& words) {
  const bool dropped = std::ranges::any_of(words, [&](std::string_view word) { return drop(text, word); });
  text = trimmed(text);
  return dropped;
}

size_t digits_at_start(std::string_view text) {
  return std::ranges::find_if_not(text, is_digit) - text.begin();
}

size_t move_digits(std::string_view& from, std::string& to) {
  const size_t count = digits_at_start(from);
  to += from.substr(0, count);
  from.remove_prefix(count);
  return count;
}

/// Moves the digits before the decimal mark. Thousands marks count only in their right places, so that
/// "12,5" is never 125; the groups of two are those of India (12,34,567).
bool move_whole_part(std::string_view& text, char decimal_mark, std::string& plain) {
  const size_t first_group = move_digits(text, plain);
  if (first_group == 0 || first_group > 3 || plain.front() == '0' || text.starts_with(decimal_mark))
    return true;
  for (const std::string_view mark : kThousandsMarks) {
    size_t group = 0;
    while (text.starts_with(mark) && digits_at_start(text.substr(mark.size())) > 0) {
      text.remove_prefix(mark.size());
      group = move_digits(text, plain);
      if (group != 3 && (group != 2 || mark != ",")) return false;
    }
    if (group > 0) return group == 3;
  }
  return true;
}

void move_exponent(std::string_view& text, std::string& plain) {
  if (!text.starts_with('e') && !text.starts_with('E')) return;
  const size_t lead = text.size() > 1 && (text[1] == '-' || text[1] == '+') ? 2 : 1;
  if (digits_at_start(text.substr(lead)) == 0) return;
  plain += text.substr(0, lead);
  text.remove_prefix(lead);
  move_digits(text, plain);
}

bool is_unit(std::string_view text) {
  if (text.ends_with("m2") || text.ends_with("m3")) text.remove_suffix(1);
  const auto is_unit_sign = [](char c) { return is_letter(c) || !is_ascii(c) || c == '%' || c == '/'; };
  return text.size() <= kLongestUnit && std::ranges::all_of(text, is_unit_sign);
}

double plain_number_or_nan(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(value) ? value : NAN;
}

/// Most cells are a few digits and a mark. Up to 15 digits and a power of ten are exact as doubles, so one
/// division rounds as std::from_chars does, in a third of the time. NaN for anything else.
double parse_short_decimal(std::string_view text, char decimal_mark) {
  constexpr double kPowers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  if (text.empty() || text.size() > std::size(kPowers) || !is_digit(text.back())) return NAN;
  const bool is_negative = text.front() == '-';
  size_t next = is_negative;
  int64_t digits = 0;
  const auto take_digits = [&] {
    for (; next < text.size() && is_digit(text[next]); ++next) digits = digits * 10 + (text[next] - '0');
  };
  take_digits();
  const size_t decimals = next < text.size() && text[next] == decimal_mark ? text.size() - ++next : 0;
  take_digits();
  return next == text.size() ? std::copysign(digits / kPowers[decimals], 0.5 - is_negative) : NAN;
}

std::optional<Quantity> parse_decorated(std::string_view text, char decimal_mark) {
  int minus_signs = 0;
  if (!is_digit(text.front())) {
    minus_signs += drop_any(drop_prefix, text, kMinusSigns);
    drop_any(drop_prefix, text, kCurrencySigns);
    if (text.ends_with(')') && drop_prefix(text, "(")) minus_signs += drop_suffix(text, ")");
    drop_any(drop_prefix, text, kCurrencySigns);
    if (!drop_prefix(text, "+")) minus_signs += drop_any(drop_prefix, text, kMinusSigns);
  }
  std::string plain;
  if (!move_whole_part(text, decimal_mark, plain)) return std::nullopt;
  if (drop_prefix(text, {&decimal_mark, 1})) move_digits(text, plain += '.');
  move_exponent(text, plain);
  if (!text.empty()) {
    drop_any(drop_suffix, text, kCurrencySigns);
    minus_signs += drop_any(drop_prefix, text, kMinusSigns);
  }
  const auto value = parse_plain_number(plain);
  if (!value || minus_signs > 1 || !is_unit(text)) return std::nullopt;
  return Quantity{minus_signs > 0 ? -*value : *value, text};
}

}  // namespace

std::optional<double> parse_plain_number(std::string_view text) {
  const double value = plain_number_or_nan(text);
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

std::string exact_number_text(double number) {
  char digits[400];
  std::string text(digits, std::to_chars(digits, std::end(digits), number, std::chars_format::fixed).ptr);
  if (number != std::floor(number)) text += kExactSuffix;
  return text;
}

bool is_exact_number(std::string_view text) {
  return text.ends_with(kExactSuffix) && parse_plain_number(text);
}

std::optional<Quantity> parse_quantity(std::string_view text, char decimal_mark) {
  if (const double value = parse_short_decimal(text, decimal_mark); !std::isnan(value))
    return Quantity{value};
  const bool may_be_plain = decimal_mark == '.' || text.ends_with(kExactSuffix);
  if (const double value = may_be_plain ? plain_number_or_nan(text) : NAN; !std::isnan(value))
    return Quantity{value};
  return has_digit(text) ? parse_decorated(text, decimal_mark) : std::nullopt;
}

bool is_missing_word(std::string_view cell) {
  if (cell.empty()) return true;
  return !is_digit(cell.back()) && cell.size() < 10 && is_one_of(lower_case(cell), kMissingWords);
}

std::optional<bool> parse_boolean(std::string_view cell) {
  const std::string word = lower_case(cell);
  if (word == "true" || word == "yes") return true;
  if (word == "false" || word == "no") return false;
  return std::nullopt;
}

}  // namespace tidegate::detail
