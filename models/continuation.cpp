#include <tidegate/models/continuation.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>
#include <tidegate/models/settings/declarations.hpp>

namespace tidegate {
namespace {

/// Whether a setting decides what the saved weights mean.
bool binds_the_weights(const std::string& key) {
  const std::vector<std::string> free{"data.split",
                                      "data.time",
                                      "data.time_format",
                                      "data.decimal",
                                      "data.encoding",
                                      "data.sheet",
                                      "data.missing",
                                      "forecast.levels",
                                      "forecast.floor_at_zero",
                                      "model.dropout",
                                      "model.recurrent_dropout"};
  return (key.starts_with("data.") || key.starts_with("forecast.") || key.starts_with("model.")) &&
         !std::ranges::contains(free, key);
}

}  // namespace

std::vector<Assignment> continue_from(const std::filesystem::path& model) {
  const Settings fresh;
  Settings settings = Model::load(model).settings();
  // These belong to one file or one run, not to the model.
  settings.data.split = fresh.data.split;
  settings.train.retrain = fresh.train.retrain;
  settings.train.refit = fresh.train.refit;
  settings.device = fresh.device;
  settings.threads = fresh.threads;
  settings.train.init = model.string();
  return parse_yaml_settings(to_yaml(settings), model.string());
}

Model load_start(const Settings& settings) {
  Model start = Model::load(settings.train.init);
  if (start.parameters().trainable_count() == 0)
    throw InputError("--init needs a network, and this model holds none. Fit afresh, without --init.");
  Settings given = settings, saved = start.settings();
  for (const Setting& setting : declare(given)) {
    const std::vector<std::string> before = find_setting(saved, setting.key).read();
    if (!binds_the_weights(setting.key) || setting.read() == before) continue;
    throw InputError(
        fmt::format("--init goes on with the saved model's {} ({}). Leave that setting out, or fit afresh.",
                    setting.key, fmt::join(before, ", ")));
  }
  return start;
}

Tables prepare_continuation(const Model& start, const Table& table, Settings& settings) {
  Schema schema = start.schema();
  schema.read_options = table.options;
  settings.data.holiday_dates = schema.holidays;
  const auto split_by = [&](const std::vector<double>& split) {
    return Tables(prepare(table, schema, {settings.horizon, settings.gap}, settings.lookback, split));
  };
  std::vector<double>& split = settings.data.split;
  Tables whole = split_by(split);
  const Series& longest = *std::ranges::max_element(whole.data->series, {},
                                                    [](const Series& series) { return series.rows.size(); });
  const double unseen = longest.rows.end - longest.row_at(whole.data->parse_time(start.trained_until) + 1);
  // One row more than a horizon, for the split's rounding.
  const auto holds_a_window = [&](double share) {
    return share == 0 || share * unseen > settings.horizon + 1;
  };
  if (longest.split.fractions.empty() || !holds_a_window(split[1]) || !holds_a_window(split[2])) return whole;
  const double share = unseen / longest.rows.size();
  split = {1 - share * (split[1] + split[2]), share * split[1], share * split[2]};
  return split_by(split);
}

void take_over(const Model& start, const Dataset& data, Trained& trained) {
  Model& model = trained.model;
  try {
    model.load_weights([&](const std::string& name) { return start.parameters().find(name); });
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("The model of --init has another kind of head than train.loss needs: {}.", error.what()));
  }
  // Another loss moves the forecast within its band.
  const Settings &now = model.settings(), &before = start.settings();
  if (now.levels == before.levels && now.train.loss == before.train.loss &&
      now.train.quantile == before.train.quantile) {
    model.calibration = start.calibration;
  }
  const Time seen = data.parse_time(start.trained_until);
  if (seen > data.parse_time(model.trained_until)) model.trained_until = start.trained_until;
  const auto was_seen = [&](int32_t origin) { return data.time_of(origin + data.gap + 1) <= seen; };
  if (const size_t left_out = std::erase_if(trained.windows.test, was_seen); left_out > 0) {
    trained.notes.push_back(
        fmt::format("Left out {} test windows from up to {}, which the model of --init was trained on.",
                    left_out, start.trained_until));
  }
  trained.parts.back().windows = trained.windows.test.size();
  if (std::ranges::all_of(trained.windows.validation, was_seen)) {
    trained.notes.push_back(fmt::format(
        "Too few rows follow {} to validate on, so validation uses rows that the model of --init has seen, "
        "and favours leaving it as it is.",
        start.trained_until));
  }
}

}  // namespace tidegate
