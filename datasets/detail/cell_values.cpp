#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/cell_values.hpp>
#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/number_text.hpp>

#include <cmath>
#include <numbers>

namespace tidegate::detail {
namespace {

using Form = InputColumn::Form;

constexpr std::string_view kCompassPoints[] = {"n", "nne", "ne", "ene", "e", "ese", "se", "sse",
                                               "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw"};

bool is_angle(Form form) { return form == Form::sine || form == Form::cosine; }

}  // namespace

MissingValues::MissingValues(const std::vector<std::string>& values, char decimal_mark) {
  for (const std::string& value : values) {
    words_.push_back(lower_case(trimmed(value)));
    auto quantity = parse_quantity(words_.back(), '.');
    if (!quantity) quantity = parse_quantity(words_.back(), decimal_mark);
    if (quantity) numbers_.push_back(quantity->value);
  }
}

bool MissingValues::has(std::string_view cell) const {
  return is_missing_word(cell) || std::ranges::any_of(words_, [&](const std::string& word) {
           return equals_in_lower_case(cell, word);
         });
}

std::optional<double> word_as_number(std::string_view word, Form form, bool takes_booleans) {
  if (!is_angle(form)) return takes_booleans ? parse_boolean(word) : std::nullopt;
  const auto* point = std::ranges::find(kCompassPoints, lower_case(word));
  if (point == std::end(kCompassPoints)) return std::nullopt;
  return 22.5 * (point - std::begin(kCompassPoints));
}

std::string_view why_no_number(Form form) {
  return is_angle(form) ? "neither degrees nor a compass point" : "not a number like the column's others";
}

double in_form(double value, Form form) {
  if (!is_angle(form)) return value;
  const double radians = value * std::numbers::pi / 180;
  return form == Form::sine ? std::sin(radians) : std::cos(radians);
}

std::string_view without_full_stop(std::string_view label) {
  if (label.size() > 1) drop_suffix(label, ".");
  return label;
}

bool equals_in_lower_case(std::string_view text, std::string_view lower) {
  return std::ranges::equal(text, lower, {}, [](char c) { return is_letter(c) ? char(c | 0x20) : c; });
}

}  // namespace tidegate::detail
