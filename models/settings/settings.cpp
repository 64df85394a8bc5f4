#include <tidegate/models/settings/declarations.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include <tidegate/core/support/error.hpp>
#include <tidegate/core/support/text.hpp>

namespace tidegate {
namespace {

using Texts = std::vector<std::string>;

/// As much of a mistake as is worth quoting and comparing.
std::string shortened(const std::string& text) {
  constexpr size_t kLongest = 200;
  return text.size() > kLongest ? text.substr(0, kLongest) + "..." : text;
}

[[noreturn]] void refuse(const Setting& setting, const std::string& value) {
  const std::string text = shortened(value);
  const std::string name =
      setting.flag.empty() ? setting.key : fmt::format("{} (--{})", setting.key, setting.flag);
  throw InputError(fmt::format("{} cannot be '{}': give {}.{}", name, text, setting.allowed(),
                               suggestion(text, setting.choices)));
}

std::string trimmed(const std::string& text) {
  const size_t first = text.find_first_not_of(' ');
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(' ') + 1 - first);
}

void parse(const Setting& setting, const std::string& text, double& to) {
  const std::string digits = trimmed(text);
  double number = NAN;
  const bool whole_text = std::from_chars(digits.data(), digits.data() + digits.size(), number).ptr ==
                          digits.data() + digits.size();
  if (!whole_text || !(number >= setting.range.low && number <= setting.range.high)) refuse(setting, text);
  to = number;
}

void parse(const Setting& setting, const std::string& text, int& to) {
  double number = kAuto;
  if (!setting.range.allows_auto || lower_case(text) != "auto") parse(setting, text, number);
  if (number != std::floor(number)) refuse(setting, text);
  to = static_cast<int>(number);
}

void parse(const Setting& setting, const std::string& text, bool& to) {
  const Texts words{"false", "true", "no", "yes", "off", "on", "0", "1"};
  const auto found = std::ranges::find(words, lower_case(text));
  if (found == words.end()) refuse(setting, text);
  to = (found - words.begin()) % 2 == 1;
}

void parse(const Setting& setting, const std::string& text, std::string& to) {
  if (!setting.choices.empty() && !std::ranges::contains(setting.choices, lower_case(text)))
    refuse(setting, text);
  to = setting.choices.empty() ? text : lower_case(text);
}

template <class T>
void parse_all(const Setting& setting, const Texts& values, T& to) {
  if (values.size() != 1) refuse(setting, fmt::format("[{}]", fmt::join(values, ", ")));
  parse(setting, values[0], to);
}

// Commas stay: only the data can tell a list of columns from a column with a comma in its name.
void parse_all(const Setting&, const Texts& values, Texts& to) { to = values; }

void parse_all(const Setting& setting, const Texts& values, std::vector<double>& to) {
  to.clear();
  for (const std::string& value : values) {
    std::istringstream items(value);
    for (std::string item; std::getline(items, item, ',');) parse(setting, item, to.emplace_back());
  }
}

template <class T>
Texts as_texts(const T& value) {
  return {fmt::to_string(value)};
}

template <class T>
Texts as_texts(const std::vector<T>& values) {
  Texts texts;
  for (const T& value : values) texts.push_back(fmt::to_string(value));
  return texts;
}

}  // namespace

bool Setting::is_list() const {
  return std::holds_alternative<Texts*>(member) || std::holds_alternative<std::vector<double>*>(member);
}

bool Setting::shapes_the_task() const {
  return key == "preset" || key == "forecast.horizon" || key == "forecast.gap" || key == "train.refit" ||
         key == "train.init" || (key.starts_with("data.") && key != "data.calendar" && key != "data.season");
}

Texts Setting::read() const {
  if (range.allows_auto && *std::get<int*>(member) == kAuto) return {"auto"};
  return std::visit([](const auto* value) { return as_texts(*value); }, member);
}

void Setting::write(const Texts& values) const {
  std::visit([&](auto* value) { parse_all(*this, values, *value); }, member);
}

std::string Setting::allowed() const {
  if (!choices.empty()) return fmt::format("one of {}", fmt::join(choices, ", "));
  if (std::holds_alternative<bool*>(member)) return "true or false";
  if (range.high == 0) return is_list() ? "a list" : "a text";
  const char* kind = is_list()                              ? "numbers"
                     : std::holds_alternative<int*>(member) ? "a whole number"
                                                            : "a number";
  return fmt::format("{} from {} to {}{}", kind, range.low, range.high, range.allows_auto ? ", or auto" : "");
}

Setting find_setting(Settings& settings, const std::string& name) {
  return find_setting(declare(settings), name);
}

const Setting& find_setting(const std::vector<Setting>& declared, const std::string& name) {
  // Stored settings have their full keys, and are read at every start.
  if (const auto exact = std::ranges::find(declared, name, &Setting::key); exact != declared.end())
    return *exact;
  const auto normal = [](const std::string& text) {
    std::string key = lower_case(trimmed(text));
    std::ranges::replace(key, '-', '_');
    return key;
  };
  const std::string wanted = normal(shortened(name));
  Texts full_keys, short_keys;
  for (const Setting& setting : declared) {
    full_keys.push_back(setting.key);
    short_keys.push_back(setting.key.substr(setting.key.find('.') + 1));
    if (wanted == setting.key || wanted == short_keys.back() ||
        (!wanted.empty() && wanted == normal(setting.flag))) {
      return setting;
    }
  }
  std::string hint = suggestion(wanted, wanted.contains('.') ? full_keys : short_keys);
  if (hint.empty()) hint = suggestion(wanted.substr(wanted.rfind('.') + 1), short_keys);
  throw InputError(
      fmt::format("There is no setting '{}'.{} `tidegate settings` lists them all.", shortened(name), hint));
}

Assignment parse_assignment(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos) throw InputError(fmt::format("--set takes key=value, not '{}'.", text));
  return {text.substr(0, equals), {trimmed(text.substr(equals + 1))}};
}

void assign(Settings& settings, const Assignment& assignment) {
  find_setting(settings, assignment.key).write(assignment.values);
}

Settings make_settings(const std::vector<Assignment>& assignments) {
  const auto applied_to = [&](Settings settings) {
    const std::vector<Setting> declared = declare(settings);
    for (const auto& [key, values] : assignments) find_setting(declared, key).write(values);
    return settings;
  };
  return applied_to(preset_settings(applied_to({}).preset));
}

void validate(const Settings& settings) {
  if (settings.data.targets.empty()) throw InputError("Name the column to forecast with --target.");
  if (settings.horizon == 0) throw InputError("Say how many steps to forecast with --horizon.");
  if (settings.data.lists_holidays() && !settings.data.calendar) {
    throw InputError("--holidays is part of the calendar, which is off. Add --set calendar=true.");
  }
  Settings copy = settings;
  for (const Setting& setting : declare(copy)) setting.write(setting.read());
}

}  // namespace tidegate
