#include <tidegate/models/settings/yaml.hpp>

#include <fmt/format.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <tidegate/core/support/json_text.hpp>
#include <tidegate/models/settings/declarations.hpp>

namespace tidegate {
namespace {

/// Aliases can make a short document endless, or as long as they like. No setting lies deeper than this.
constexpr int kDeepest = 3, kMostKeys = 1000;

class Flattener {
 public:
  explicit Flattener(bool takes_blanks) : takes_blanks_(takes_blanks) {}

  std::vector<Assignment> read(const std::string& yaml, const std::string& source) && {
    check_bytes(source, std::ssize(yaml), kMostSettingsBytes, "settings");
    within_nesting(yaml, source);
    try {
      const YAML::Node root = YAML::Load(yaml);
      if (!root.IsMap() && !root.IsNull())
        throw YAML::Exception(root.Mark(), "expected lines of 'key: value'");
      add_map(root, "", 1);
    } catch (const YAML::DeepRecursion& error) {
      throw InputError(fmt::format("{}, line {}: this is nested deeper than the limit of {} levels.", source,
                                   error.mark.line + 1, kDeepest));
    } catch (const YAML::Exception& error) {
      throw InputError(fmt::format("{}, line {}: {}.", source, error.mark.line + 1, error.msg));
    }
    return std::move(assignments_);
  }

 private:
  void add_map(const YAML::Node& map, const std::string& prefix, int depth) {
    for (const auto& entry : map) {
      const auto refuse = [&](const std::string& problem) {
        throw YAML::Exception(entry.first.Mark(), problem);
      };
      if (++keys_ > kMostKeys) refuse(fmt::format("there are more keys than the limit of {}", kMostKeys));
      const std::string key = prefix + text_of(entry.first);
      bytes_ += std::ssize(prefix);
      const YAML::Node& value = entry.second;
      if (value.IsScalar()) {
        assignments_.push_back({key, {text_of(value)}});
      } else if (value.IsSequence()) {
        std::vector<std::string> items(value.size());
        std::transform(value.begin(), value.end(), items.begin(),
                       [&](const YAML::Node& item) { return text_of(item); });
        assignments_.push_back({key, std::move(items)});
      } else if (value.size() > 0) {
        if (depth == kDeepest)
          refuse(fmt::format("'{}' is nested deeper than the limit of {} levels", key, kDeepest));
        add_map(value, key + ".", depth + 1);
      } else if (!takes_blanks_) {
        refuse(fmt::format("'{}' has no value. Give it one, or remove the line", key));
      }
    }
  }

  std::string text_of(const YAML::Node& node) {
    auto text = node.as<std::string>();
    bytes_ += std::ssize(text) + 1;
    if (bytes_ <= kMostSettingsBytes) return text;
    throw YAML::Exception(node.Mark(), fmt::format("with its aliases it is over the limit of {} MB",
                                                   kMostSettingsBytes / kMegabyte));
  }

  bool takes_blanks_;
  int keys_ = 0;
  int64_t bytes_ = 0;
  std::vector<Assignment> assignments_;
};

}  // namespace

std::vector<Assignment> parse_yaml_settings(const std::string& yaml, const std::string& source) {
  return Flattener(true).read(yaml, source);
}

std::vector<Assignment> parse_yaml_without_blanks(const std::string& yaml, const std::string& source) {
  return Flattener(false).read(yaml, source);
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
