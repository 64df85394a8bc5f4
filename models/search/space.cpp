#include <tidegate/models/search/space.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include <tidegate/core/support/error.hpp>
#include <tidegate/models/settings/declarations.hpp>
#include <tidegate/models/settings/yaml.hpp>

namespace tidegate {
namespace {

using Kind = Dimension::Kind;

/// Trials must forecast the same labels and be judged alike.
bool can_vary(const Setting& setting) {
  const std::set<std::string> inputs{"data.features", "data.scaler", "data.spikes"};
  const std::set<std::string> outside_trials{"train.monitor", "train.retrain", "forecast.levels",
                                             "forecast.floor_at_zero"};
  return (!setting.shapes_the_task() || inputs.contains(setting.key)) &&
         !setting.key.starts_with("compute.") && !outside_trials.contains(setting.key);
}

void check(const Dimension& dimension) {
  Settings scratch;
  const Setting setting = find_setting(scratch, dimension.key);
  const std::string& key = setting.key;
  if (!can_vary(setting))
    throw InputError(
        fmt::format("{} cannot be searched, since all trials share it. Give it with --set.", key));
  if (dimension.kind == Kind::choice) {
    if (dimension.choices.empty()) throw InputError(fmt::format("{} has no choices. List some.", key));
    for (const std::string& choice : dimension.choices) setting.write({choice});
    return;
  }
  if (!(dimension.low < dimension.high)) {
    throw InputError(
        fmt::format("The range of {}, {}, is empty. Give a low below its high.", key, dimension.range()));
  }
  if (dimension.log && dimension.low <= 0) {
    throw InputError(fmt::format("{} is on a log scale, which cannot reach {}. Give a low above zero.", key,
                                 dimension.low));
  }
  for (const double end : {dimension.low, dimension.high}) setting.write({fmt::to_string(end)});
}

/// Takes the `low`, `high` or `log` of a range.
void set_field(Dimension& dimension, const Setting& setting, const std::string& field,
               const std::vector<std::string>& values) {
  int* const* integer = std::get_if<int*>(&setting.member);
  double* const* real = std::get_if<double*>(&setting.member);
  if (integer == nullptr && real == nullptr)
    throw InputError(fmt::format("{} is no number. List its choices, as in [a, b].", setting.key));
  dimension.kind = integer != nullptr ? Kind::integer : Kind::real;
  if (field == "log") return Setting{setting.key + ".log", "", &dimension.log}.write(values);
  // Any number at first, so that `check` can tell what is wrong with the range.
  Setting{
      setting.key + "." + field, "", field == "low" ? &dimension.low : &dimension.high, "", {-1e300, 1e300}}
      .write(values);
}

Space read_dimensions(const std::vector<Assignment>& lines) {
  const std::set<std::string> fields{"low", "high", "log"},
      groups{"data", "forecast", "model", "train", "compute"};
  Space space;
  std::set<std::pair<std::string, std::string>> seen;
  for (const auto& [path, values] : lines) {
    const size_t dot = path.rfind('.');
    const bool is_field = dot != std::string::npos && !groups.contains(path.substr(0, dot));
    const std::string field = is_field ? path.substr(dot + 1) : "";
    Settings scratch;
    const Setting setting = find_setting(scratch, is_field ? path.substr(0, dot) : path);
    if (is_field && !fields.contains(field))
      throw InputError(fmt::format("The range of {} takes low, high and log, not '{}'.", setting.key, field));
    const bool goes_on = seen.emplace(setting.key, field).second && is_field && !space.empty() &&
                         space.back().key == setting.key && space.back().kind != Kind::choice;
    if (!goes_on) space.push_back({setting.key, Kind::choice, NAN, NAN});
    if (is_field) {
      set_field(space.back(), setting, field, values);
    } else {
      space.back().choices = values;
    }
  }
  return space;
}

}  // namespace

std::string Dimension::value_at(double place) const {
  if (kind == Kind::choice)
    return choices[std::min(choices.size() - 1, static_cast<size_t>(place * std::ssize(choices)))];
  const double end = kind == Kind::integer ? high + 1 : high;
  const double value = log ? low * std::pow(end / low, place) : std::lerp(low, end, place);
  if (kind == Kind::integer) return fmt::format("{:.0f}", std::min(high, std::floor(value)));
  const double reach = log ? std::min(value, high - low) : high - low;
  const double unit = std::pow(10, std::floor(std::log10(reach)) - 2);
  return fmt::format("{:.12g}", std::clamp(std::round(value / unit) * unit, low, high));
}

std::string Dimension::range() const {
  if (kind == Kind::choice) return fmt::format("one of {}", fmt::join(choices, ", "));
  return fmt::format("{} to {}{}", low, high, log ? ", log" : "");
}

Space default_space() {
  return {{"model.hidden", Kind::integer, 16, 192},
          {"model.layers", Kind::integer, 1, 3},
          {"train.learning_rate", Kind::real, 1e-4, 5e-3, true},
          {"model.dropout", Kind::real, 0, 0.5},
          {"train.weight_decay", Kind::real, 1e-6, 1e-2, true}};
}

Space parse_space(const std::string& yaml, const std::string& source) {
  const std::vector<Assignment> lines = parse_yaml_without_blanks(yaml, source);
  try {
    Space space = read_dimensions(lines);
    validate(space);
    return space;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", source, error.what()));
  }
}

void validate(const Space& space) {
  if (space.empty())
    throw InputError("There is nothing to search. Name a setting, as in `hidden: {low: 16, high: 192}`.");
  for (const Dimension& dimension : space) {
    if (std::ranges::count(space, dimension.key, &Dimension::key) > 1)
      throw InputError(fmt::format("{} is given twice. Keep one.", dimension.key));
    if (std::isnan(dimension.low + dimension.high) && dimension.kind != Kind::choice)
      throw InputError(fmt::format("The range of {} needs a low and a high.", dimension.key));
    check(dimension);
  }
}

std::vector<Assignment> values_at(const Space& space, std::span<const double> position) {
  std::vector<Assignment> values;
  values.reserve(space.size());
  for (size_t i = 0; i < space.size(); ++i)
    values.push_back({space[i].key, {space[i].value_at(position[i])}});
  return values;
}

std::string describe(const std::vector<Assignment>& values) {
  std::vector<std::string> words;
  words.reserve(values.size());
  for (const auto& [key, value] : values)
    words.push_back(
        fmt::format("{}={}", key == "model.name" ? "model" : key.substr(key.find('.') + 1), value[0]));
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace tidegate
