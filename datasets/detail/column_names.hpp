#pragma once

#include <tidegate/datasets/table.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tidegate::detail {

/// Finds the columns that a user names: exactly, or else apart from letter case and outer spaces.
class ColumnNames {
 public:
  ColumnNames(std::string source, std::vector<std::string> names);
  explicit ColumnNames(const Table& table);

  std::optional<int> find(std::string_view name) const;
  /// `asked_by` is the flag, or whatever else wants the column, for the error.
  int require(std::string_view name, std::string_view asked_by) const;
  /// The columns of a list as typed, each once.
  std::vector<int> require_list(const std::vector<std::string>& list, std::string_view asked_by) const;
  /// Whether the list is just a word such as "none", and no column has exactly that name.
  bool is_keyword(const std::vector<std::string>& list, std::string_view keyword) const;

 private:
  std::string source_;
  std::vector<std::string> names_;
};

}  // namespace tidegate::detail
