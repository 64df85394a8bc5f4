#include <tidegate/tools/fit_suggestion.hpp>

#include <fmt/format.h>

#include <tidegate/models/settings/declarations.hpp>

namespace tidegate::tools {
namespace {

std::string shell_quoted(std::string_view text) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,/:+";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos) return std::string(text);
  std::string inside;
  for (const char c : text) inside += c == '\'' ? std::string_view(R"('\'')") : std::string_view(&c, 1);
  return fmt::format("'{}'", inside);
}

/// A value that starts with a dash could be taken for a flag.
std::string flag(std::string_view name, std::string_view value) {
  return fmt::format(" --{}{}{}", name, value.starts_with('-') ? '=' : ' ', shell_quoted(value));
}

}  // namespace

std::string suggest_fit(const InspectCommand& command, const Inspection& found) {
  const bool looks_like_flag = command.path.starts_with('-') && command.path != "-";
  std::string text = fmt::format("tidegate fit {}{}{} --horizon {}", looks_like_flag ? "./" : "",
                                 shell_quoted(command.path), flag("target", found.target), found.horizon);
  for (const std::string& column : found.series_columns) text += flag("series", column);
  Settings settings;
  for (const auto& [key, values] : command.assignments) {
    if (key == "data.series") continue;
    for (const std::string& value : values) text += flag(find_setting(settings, key).flag, value);
  }
  // Only the target's code stops a fit, and another column's may be one of its real values.
  for (const ColumnSummary& column : found.columns) {
    if (column.sentinel && column.name == found.target)
      text += flag("missing", fmt::to_string(*column.sentinel));
  }
  return text;
}

}  // namespace tidegate::tools
