#pragma once

#include <variant>

#include <tidegate/models/settings/settings.hpp>

namespace tidegate {

/// One member of a Settings object, with all that YAML, flags, help and searches need to know of it.
struct Setting {
  struct Range {
    double low = 0, high = 0;
    bool allows_auto = false;
  };

  std::string key;
  /// Without the dashes; empty for a setting that only --set reaches.
  std::string flag;
  std::variant<int*, double*, bool*, std::string*, std::vector<std::string>*, std::vector<double>*> member;
  std::string help;
  Range range;
  std::vector<std::string> choices;

  bool is_list() const;
  /// Whether it decides the prepared data or the labels, so that models cannot differ in it and be compared.
  bool shapes_the_task() const;
  /// The value as text, which `write` takes back exactly.
  std::vector<std::string> read() const;
  void write(const std::vector<std::string>& values) const;
  /// In words: "a whole number from 1 to 8".
  std::string allowed() const;
};

/// Every setting, bound to the members of `settings`.
std::vector<Setting> declare(Settings& settings);

/// Throws InputError, with the nearest key, if there is none of that name.
Setting find_setting(Settings& settings, const std::string& name);
const Setting& find_setting(const std::vector<Setting>& declared, const std::string& name);

}  // namespace tidegate
