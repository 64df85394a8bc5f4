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
  return json;
}

Json part_json(const SplitPart& part) {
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
             {{"train", part_json(result.train_part)},
              {"validation", part_json(result.validation_part)},
              {"test", part_json(result.test_part)}}},
            {"test", scores_json(result.test, result.model.schema())}};
  for (const Baselines::Entry& baseline : result.baselines.entries) {
    Json& entry = json["baselines"][baseline.name] = scores_json(baseline.test, result.model.schema());
    entry["lookback"] = baseline.model.settings().lookback;
  }
  json["train"] = training_json(result);
  json["notes"] = result.notes;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace tidegate
