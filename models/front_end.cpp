#include <tidegate/models/front_end.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>
#include <tidegate/models/fit.hpp>

namespace tidegate {
namespace {

/// The candidates in a run's config name their own lookbacks, so a later one would change nothing.
void refuse_idle_lookback(const std::vector<Assignment>& assignments) {
  Settings settings;
  const std::vector<Setting> declared = declare(settings);
  bool is_idle = false;
  for (const Assignment& assignment : assignments) {
    const int before = settings.lookback;
    const Setting& setting = find_setting(declared, assignment.key);
    setting.write(assignment.values);
    if (setting.key == "model.candidates") is_idle = false;
    if (before == kAuto || settings.lookback == before) continue;
    is_idle = std::ranges::any_of(settings.model.candidates, [](const std::string& name) {
      return name.find("lookback=") != std::string::npos;
    });
  }
  if (is_idle && settings.model.name == kAutoModel) {
    throw InputError(
        "The config's model.candidates name their own lookbacks. To change them all, follow --lookback with "
        "--set candidates=");
  }
}

}  // namespace

Settings fit_settings(std::vector<Assignment> assignments) {
  Settings settings = make_settings(assignments);
  refuse_idle_lookback(assignments);
  if (!settings.train.init.empty()) {
    const std::vector<Assignment> saved = continue_from(settings.train.init);
    assignments.insert(assignments.begin(), saved.begin(), saved.end());
    settings = make_settings(assignments);
  }
  validate(settings);
  return settings;
}

Settings settings_for(const Model& model, const std::vector<Assignment>& assignments) {
  Settings settings{.read = model.schema().read_options};
  for (const auto& [key, values] : assignments) {
    const Setting setting = find_setting(settings, key);
    if (!is_about_reading(setting) && !setting.key.starts_with("compute.")) {
      throw InputError(
          fmt::format("{} is fixed when a model is fitted. A forecast takes only how to read the data and "
                      "where to compute.",
                      setting.key));
    }
    setting.write(values);
  }
  return settings;
}

bool is_about_reading(const Setting& setting) {
  const std::vector<std::string> flags{"time", "time-format", "decimal", "encoding", "sheet", "missing"};
  return std::ranges::count(flags, setting.flag) > 0;
}

}  // namespace tidegate
