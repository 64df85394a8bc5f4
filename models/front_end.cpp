#include <tidegate/models/front_end.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>
#include <tidegate/models/fit.hpp>
#include <tidegate/models/settings/defaults.hpp>

namespace tidegate {

Settings fit_settings(std::vector<Assignment> assignments) {
  Settings settings = make_settings(assignments);
  if (!settings.train.init.empty()) {
    const std::vector<Assignment> saved = continue_from(settings.train.init);
    assignments.insert(assignments.begin(), saved.begin(), saved.end());
    settings = make_settings(assignments);
    if (settings.lookback == kAuto) settings.lookback = make_settings(saved).lookback;
  } else if (settings.lookback != kAuto) {
    settings.model.candidates = candidates_with_lookback(settings.model.candidates, settings.lookback);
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
  return std::ranges::contains(flags, setting.flag);
}

}  // namespace tidegate
