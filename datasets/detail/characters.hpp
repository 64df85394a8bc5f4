#pragma once

#include <algorithm>
#include <string_view>

namespace tidegate::detail {

inline constexpr std::string_view kNoBreakSpace = "\u00a0";
inline constexpr std::string_view kNarrowSpace = "\u202f";

// Unlike <cctype>, these do not depend on the locale of the program that embeds the library.
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
inline bool is_visible(char c) { return is_ascii(c) && c > ' '; }
inline bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }

inline bool drop_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

inline bool drop_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

inline std::string_view trimmed(std::string_view text) {
  if (text.empty() || (is_visible(text.front()) && is_visible(text.back()))) return text;
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {{" "}, {"\t"}, kNoBreakSpace, kNarrowSpace}) {
      drop_prefix(text, space);
      drop_suffix(text, space);
    }
  }
  return text;
}

template <typename Words>
bool is_one_of(std::string_view word, const Words& words) {
  return std::ranges::find(words, word) != std::end(words);
}

}  // namespace tidegate::detail
