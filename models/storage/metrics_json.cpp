#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <tidegate/models/storage/run_folder.hpp>

namespace tidegate {
namespace {

// NaN is written as null.
using Json = nlohmann::ordered_json;

template <class Item>
Json column(const std::vector<Item>& items, double Item::* member) {
  Json values = Json::array();
  for (const Item& item : items) values.push_back(item.*member);
  return values;
}

Json errors_json(const Errors& errors) {
  Json json{{"mae", errors.mae},
            {"rmse", errors.rmse},
            {"mape", errors.mape},
            {"smape", errors.smape},
            {"mase", errors.mase},
            {"r2", errors.r2},
            {"scaled_mse", errors.scaled_mse},
            {"scaled_mae", errors.scaled_mae},
            {"labels", errors.labels},
            {"zero_labels", errors.zero_labels}};
  if (!std::isnan(errors.mae_of_limit))
    json.update({{"mae_of_limit", errors.mae_of_limit}, {"rmse_of_limit", errors.rmse_of_limit}});
  return json;
}

Json scores_json(const Scores& scores, const Schema& schema) {
  Json json = errors_json(scores);
  json["per_step"] = {{"mae", column(scores.per_step, &Errors::mae)},
                      {"rmse", column(scores.per_step, &Errors::rmse)}};
  for (size_t i = 0; i < scores.per_target.size(); ++i)
    json["per_target"][schema.columns[i].name] = errors_json(scores.per_target[i]);
  // Keys are unique already, and looking each up would take quadratic time.
  Json::object_t per_series;
  for (const auto& [name, errors] : scores.per_series) per_series.emplace_back(name, errors_json(errors));
  json["per_series"] = std::move(per_series);
  for (const auto& [level, share] : scores.coverage) json["coverage"][fmt::to_string(level)] = share;
  return json;
}

Json part_json(const Report::Part& part) {
  const auto time = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  return {{"start", time(part.start)}, {"end", time(part.end)}, {"windows", part.windows}};
}

Json training_json(const FitResult& result) {
  constexpr const char* kEnds[] = {"last_epoch", "no_gain", "stopped", "diverged"};
  const TrainingLog& log = result.training;
  return {{"device", result.kernels == "cuda" ? "cuda" : "cpu"},
          {"kernels", result.kernels},
          {"threads", result.model.settings().threads},
          {"parameters", result.model.parameters().trainable_count()},
          {"epochs", log.epochs.size()},
          {"best_epoch", log.best_epoch},
          {"end", kEnds[static_cast<int>(log.end)]},
          {"retrained", result.retrained},
          {"steps", log.steps},
          {"step_ms", log.steps > 0 ? 1e3 * log.step_seconds / log.steps : 0},
          {"seconds", log.seconds},
          {"train_loss", column(log.epochs, &Epoch::train_loss)},
          {"validation_loss", column(log.epochs, &Epoch::validation_loss)},
          {"learning_rate", column(log.epochs, &Epoch::learning_rate)}};
}

}  // namespace

std::string metrics_json(const FitResult& result) {
  const Settings& settings = result.model.settings();
  Json json{{"model", settings.model.name},
            {"lookback", settings.lookback},
            {"horizon", settings.horizon},
            {"split",
             {{"train", part_json(result.parts[0])},
              {"validation", part_json(result.parts[1])},
              {"test", part_json(result.parts[2])}}},
            {"test", scores_json(result.test.model.scores, result.model.schema())}};
  for (const Scoreboard::Entry& baseline : result.test.baselines) {
    Json& entry = json["baselines"][baseline.name] = scores_json(baseline.scores, result.model.schema());
    entry["lookback"] = baseline.lookback;
  }
  json["train"] = training_json(result);
  for (const Candidate& candidate : result.candidates) {
    json["candidates"].push_back({{"name", candidate.name},
                                  {"weight", candidate.weight},
                                  {"validation_error", candidate.validation_error},
                                  {"best_epoch", candidate.trained.training.best_epoch},
                                  {"seconds", candidate.trained.training.seconds}});
  }
  json["notes"] = result.notes;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace tidegate
