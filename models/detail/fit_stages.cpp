#include <tidegate/models/detail/fit_stages.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>
#include <tidegate/models/blend/detail/fit_blend.hpp>
#include <tidegate/models/ridge/fit_ridge.hpp>
#include <tidegate/models/settings/defaults.hpp>
#include <tidegate/models/structural/fit_structural.hpp>

namespace tidegate {
namespace {

std::vector<Report::Part> describe_parts(const Dataset& data, const Windows& windows) {
  const auto describe = [&](const char* name, Part part, const std::vector<int32_t>& origins) {
    const auto [start, end] = data.span(part);
    return Report::Part{name, start, end, origins.size()};
  };
  return {describe("training", Part::train, windows.train),
          describe("validation", Part::validation, windows.validation),
          describe("test", Part::test, windows.test)};
}

/// Without any, a target's intervals would have nothing to go on.
void require_validation_labels(const Dataset& data) {
  const size_t targets = data.schema.target_count();
  for (size_t target = 0; target < targets; ++target) {
    const auto has_label = [&](const Series& series) {
      for (int row = series.split.validation.begin; row < series.split.validation.end; ++row) {
        if (!std::isnan(data.observed[row * targets + target])) return true;
      }
      return false;
    };
    if (std::ranges::any_of(data.series, has_label)) continue;
    const auto [start, end] = data.span(Part::validation);
    throw InputError(fmt::format(
        "{} has no value of '{}' from {} to {}, the whole validation part. Change --split or --target.",
        data.source, data.schema.columns[target].name, start, end));
  }
}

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

Trained with_windows(Model model, const Dataset& data, Windows windows) {
  Trained trained{.model = std::move(model), .windows = std::move(windows), .notes = data.notes};
  trained.model.trained_until = data.span(Part::validation).end;
  trained.kernels = cpu_backend(trained.model.settings())->name();
  trained.parts = describe_parts(data, trained.windows);
  trained.notes.insert(trained.notes.end(), trained.windows.notes.begin(), trained.windows.notes.end());
  return trained;
}

}  // namespace

Trained set_up(const Settings& settings, const Tables& tables) {
  const Dataset& data = *tables.data;
  const bool picks_lookback = is_baseline(settings.model.name);
  const Settings resolved = resolve_settings(settings, data);
  const int lookback = !picks_lookback || settings.lookback != kAuto ? resolved.lookback : 1;
  // Before any weights are made, since their size may follow a window that is far too long.
  Windows windows = checked_windows(data, lookback);
  Model model =
      picks_lookback ? fit_baseline(settings, tables, cpu_backend(settings)) : Model(resolved, data.schema);
  if (model.settings().lookback != lookback) return set_up(std::move(model), data);
  Trained trained = with_windows(std::move(model), data, std::move(windows));
  trained.log_likelihood = fit_structural(trained.model, tables, trained.windows.train, cpu_backend(settings));
  return trained;
}

Trained set_up(Model model, const Dataset& data) {
  Windows windows = make_windows(data, model.settings().lookback);
  return with_windows(std::move(model), data, std::move(windows));
}

Windows checked_windows(const Dataset& data, int lookback) {
  Windows windows = make_windows(data, lookback);
  require_validation_labels(data);
  return windows;
}

std::optional<Model> train_again(Trained& trained, const Tables& tables, Through through,
                                 const TrainingObserver& observer, const Model* start) {
  if (!trained.candidates.empty()) return train_members_again(trained, tables, through, observer, start);
  const Settings& settings = trained.model.settings();
  std::vector<int32_t> origins = origins_through(through, *tables.data, settings.lookback);
  std::vector<double> rates(trained.training.best_epoch);
  std::ranges::transform(std::span(trained.training.epochs).first(rates.size()), rates.begin(),
                         &Epoch::learning_rate);
  if (through == Through::validation && start == nullptr && is_slow_to_overfit(trained.training)) {
    start = &trained.model;
    rates.erase(rates.begin(), rates.begin() + std::ssize(rates) * 2 / 5);
    repeat_new_windows(origins, trained.windows.train);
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
