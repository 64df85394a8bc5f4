#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/column_names.hpp>
#include <tidegate/datasets/detail/messages.hpp>

namespace tidegate::detail {

ColumnNames::ColumnNames(std::string source, std::vector<std::string> names)
    : source_(std::move(source)), names_(std::move(names)) {}

ColumnNames::ColumnNames(const Table& table) : source_(table.source) {
  for (const Column& column : table.columns) names_.push_back(column.name);
}

std::optional<int> ColumnNames::find(std::string_view name) const {
  const std::string folded = lower_case(trimmed(name));
  std::vector<int> near;
  for (int column = 0; column < std::ssize(names_); ++column) {
    if (names_[column] == name) return column;
    if (lower_case(names_[column]) == folded) near.push_back(column);
  }
  return near.size() == 1 ? std::optional(near[0]) : std::nullopt;
}

int ColumnNames::require(std::string_view name, std::string_view asked_by) const {
  if (const auto column = find(name)) return *column;
  std::string hint = suggestion(name, names_);
  if (hint.empty()) {
    const size_t listed = std::min<size_t>(names_.size(), 12);
    hint = fmt::format(" It has '{}'{}.", fmt::join(std::span(names_).first(listed), "', '"),
                       listed < names_.size() ? " and more" : "");
  }
  refuse("{} has no column '{}', which {} asks for.{}", source_, name, asked_by, hint);
}

std::vector<int> ColumnNames::require_list(const std::vector<std::string>& list,
                                           std::string_view asked_by) const {
  std::vector<int> columns;
  for (std::string_view rest : list) {
    while (!trimmed(rest).empty()) {
      const std::string_view name = find(rest) ? rest : rest.substr(0, rest.find(','));
      const int column = require(name, asked_by);
      if (!std::ranges::contains(columns, column)) columns.push_back(column);
      rest.remove_prefix(std::min(rest.size(), name.size() + 1));
    }
  }
  return columns;
}

bool ColumnNames::is_keyword(const std::vector<std::string>& list, std::string_view keyword) const {
  return list.size() == 1 && lower_case(trimmed(list[0])) == keyword && !is_one_of(list[0], names_);
}

}  // namespace tidegate::detail
