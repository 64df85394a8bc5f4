#include <tidegate/models/settings/variants.hpp>

#include <fmt/format.h>

#include <sstream>

#include <tidegate/core/support/error.hpp>
#include <tidegate/models/settings/declarations.hpp>

namespace tidegate {

Variant parse_variant(const std::string& text, const Settings& base) {
  Variant variant{text, base};
  std::istringstream parts(text);
  std::string part;
  std::getline(parts, part, ':');
  const std::vector<Setting> declared = declare(variant.settings);
  find_setting(declared, "model.name").write({part});
  while (std::getline(parts, part, ':')) {
    const Assignment assignment = parse_assignment(part);
    const Setting& setting = find_setting(declared, assignment.key);
    if (setting.shapes_the_task()) {
      throw InputError(
          fmt::format("'{}': models that are compared or blended share {}. Give it once, with --set.", text,
                      setting.key));
    }
    setting.write(assignment.values);
  }
  return variant;
}

std::string variant_text(Settings settings, Settings base) {
  std::string text = base.model.name = settings.model.name;
  const std::vector<Setting> own = declare(settings), shared = declare(base);
  for (size_t i = 0; i < own.size(); ++i) {
    if (own[i].is_list() || own[i].shapes_the_task() || own[i].read() == shared[i].read()) continue;
    text += fmt::format(":{}={}", own[i].key, own[i].read()[0]);
  }
  return text;
}

}  // namespace tidegate
