#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <tidegate/core/support/error.hpp>
#include <tidegate/models/settings/declarations.hpp>

namespace tidegate {
namespace {

/// Aliases can make a document endless; no setting lies deeper than this.
constexpr int kDeepest = 3;

void flatten(const YAML::Node& map, const std::string& prefix, int depth, std::vector<Assignment>& to) {
  for (const auto& entry : map) {
    const std::string key = prefix + entry.first.as<std::string>();
    const YAML::Node& value = entry.second;
    if (value.IsMap()) {
      if (depth == kDeepest)
        throw YAML::Exception(value.Mark(), fmt::format("'{}' is nested too deeply", key));
      flatten(value, key + ".", depth + 1, to);
    } else if (value.IsSequence()) {
      to.push_back({key, value.as<std::vector<std::string>>()});
    } else if (value.IsScalar()) {
      to.push_back({key, {value.Scalar()}});
    }
  }
}

}  // namespace

std::vector<Assignment> parse_yaml_settings(const std::string& yaml, const std::string& source) {
  std::vector<Assignment> assignments;
  try {
    const YAML::Node root = YAML::Load(yaml);
    if (!root.IsMap() && !root.IsNull()) throw YAML::Exception(root.Mark(), "expected lines of 'key: value'");
    flatten(root, "", 1, assignments);
  } catch (const YAML::Exception& error) {
    throw InputError(fmt::format("{}, line {}: {}.", source, error.mark.line + 1, error.msg));
  }
  return assignments;
}

std::string to_yaml(const Settings& settings) {
  Settings copy = settings;
  YAML::Node root;
  for (const Setting& setting : declare(copy)) {
    YAML::Node value = setting.is_list() ? YAML::Node(setting.read()) : YAML::Node(setting.read()[0]);
    value.SetStyle(YAML::EmitterStyle::Flow);
    const size_t dot = setting.key.find('.');
    (dot == std::string::npos ? root : root[setting.key.substr(0, dot)])[setting.key.substr(dot + 1)] = value;
  }
  return YAML::Dump(root) + "\n";
}

}  // namespace tidegate
