#include <tidegate/models/detail/second_training.hpp>

#include <algorithm>

#include <tidegate/models/blend/detail/fit_blend.hpp>
#include <tidegate/models/detail/fit_stages.hpp>
#include <tidegate/models/ridge/fit_ridge.hpp>
#include <tidegate/models/structural/fit_structural.hpp>

namespace tidegate {
namespace {

std::vector<int32_t> origins_through(Through through, const Dataset& data, int lookback) {
  std::vector<int32_t> origins = training_origins(data, Part::all, lookback);
  if (through == Through::all_rows) return origins;
  // No label may follow the first test origin, which lies a gap before the test part.
  std::erase_if(origins, [&](int32_t origin) {
    const Split& split = data.series_of(origin).split;
    return origin + data.gap + data.horizon >= std::max(split.train.end, split.validation.end - data.gap);
  });
  return origins;
}

/// Such a network gains by going on from its best weights. Any other would overfit, and starts afresh.
bool is_slow_to_overfit(const TrainingLog& log) {
  constexpr Index kLongTraining = 1000;
  return log.best_epoch > 0 && log.steps * log.best_epoch >= kLongTraining * std::ssize(log.epochs);
}

/// Lists twice those origins that are not among the sorted `old` ones, so that they catch up.
void repeat_new_windows(std::vector<int32_t>& origins, const std::vector<int32_t>& old) {
  std::ranges::set_difference(std::vector(origins), old, std::back_inserter(origins));
}

/// Nothing validates a second training, but it should not do worse on the part that only it has seen.
bool has_gone_wrong(const Model& again, const Trained& first, const Tables& tables, Through through) {
  const std::vector<int32_t> origins =
      sample_origins(through == Through::validation ? first.windows.validation : first.windows.test, 512);
  const auto error = [&](const Model& model) {
    return score(model, tables, origins, 1, cpu_backend(model.settings())).scaled_mae;
  };
  return error(again) > 1.2 * error(first.model);
}

}  // namespace

std::optional<Model> train_again(Trained& trained, const Tables& tables, Through through,
                                 const TrainingObserver& observer, const Model* start, int extra_epochs) {
  if (!trained.candidates.empty()) return train_members_again(trained, tables, through, observer, start);
  const Settings& settings = trained.model.settings();
  std::vector<int32_t> origins = origins_through(through, *tables.data, settings.lookback);
  std::vector<double> rates(trained.training.best_epoch);
  std::ranges::transform(std::span(trained.training.epochs).first(rates.size()), rates.begin(),
                         &Epoch::learning_rate);
  if (through == Through::validation && start == nullptr && is_slow_to_overfit(trained.training)) {
    start = &trained.model;
    rates.erase(rates.begin(), rates.begin() + trained.training.best_epoch * 2 / 5);
    repeat_new_windows(origins, trained.windows.train);
  } else if (start == nullptr && !rates.empty()) {
    rates.resize(std::min(trained.training.best_epoch + extra_epochs, settings.train.epochs), rates.back());
  }
  Model model(settings, trained.model.schema());
  if (start != nullptr) {
    model.load_weights([&](const std::string& name) { return start->parameters().find(name); });
  } else {
    fit_ridge_again(model, trained.model, tables, trained.windows, origins, cpu_backend(settings));
    fit_structural(model, tables, origins, cpu_backend(settings));
  }
  if (!rates.empty()) {
    const TrainingLog log = train_at_rates(model, tables, origins, rates,
                                           training_backend(model, tables, origins, trained.notes), observer);
    if (log.end != TrainingLog::End::last_epoch) return std::nullopt;
  }
  if (has_gone_wrong(model, trained, tables, through)) {
    trained.notes.emplace_back(
        "Training again did worse on the very rows that it added, so it is discarded.");
    return trained.model;
  }
  model.trained_until = trained.model.trained_until;
  model.calibration = trained.model.calibration;
  return model;
}

Baselines retrained(Baselines baselines, std::span<const Member> members) {
  for (Baselines::Entry& entry : baselines.entries) {
    if (!entry.model.ridge()) continue;
    if (const auto member = std::ranges::find(members, "ridge", &Member::name); member != members.end()) {
      entry.model = member->model;
      continue;
    }
    Trained ridge = set_up(entry.model, *baselines.tables.data);
    entry.model =
        train_again(ridge, baselines.tables, Through::validation, {}, nullptr).value_or(entry.model);
  }
  return baselines;
}

}  // namespace tidegate
