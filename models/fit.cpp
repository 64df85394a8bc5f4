#include <tidegate/models/fit.hpp>

#include <fmt/format.h>

#include <tidegate/core/support/error.hpp>
#include <tidegate/models/ridge/fit_ridge.hpp>
#include <tidegate/models/settings/defaults.hpp>

namespace tidegate {
namespace {

SplitPart describe(const Dataset& data, RowRange rows, const std::vector<int32_t>& origins) {
  if (rows.size() == 0) return {};
  return {data.time_text(rows.begin), data.time_text(rows.end - 1), origins.size()};
}

}  // namespace

std::string describe_ending(const Trained& trained) {
  const TrainingLog& log = trained.training;
  const std::string kept =
      log.best_epoch > 0 ? fmt::format("the weights of epoch {}", log.best_epoch) : "the first weights";
  if (log.end == TrainingLog::End::diverged) {
    return fmt::format(
        "Training stopped in epoch {} because the loss was no longer finite; {} are kept. Lower "
        "train.learning_rate.",
        log.epochs.size(), kept);
  }
  if (log.end == TrainingLog::End::stopped) {
    return fmt::format("Training was stopped in epoch {}; {} are kept.", log.epochs.size(), kept);
  }
  if (log.best_epoch > 0 || log.epochs.empty()) return "";
  return trained.model.ridge() ? "No epoch improved on the ridge regression that the network starts from, so "
                                 "the forecast is that regression's."
                               : "No epoch improved on the first weights, which are kept.";
}

Tables prepare_tables(Table table, const Settings& settings) {
  validate(settings);
  if (settings.data.split.size() == 3 && settings.data.split[1] == 0) {
    throw InputError("--split needs a validation part: it chooses the best epoch and tunes the baselines.");
  }
  DataOptions options = settings.data;
  options.calendar = true;
  return Tables(prepare(std::move(table), options, settings.horizon));
}

Trained fit_model(const Settings& settings, const Tables& tables, const FitObserver& observer) {
  const Dataset& data = *tables.data;
  const kernels::BackendPtr cpu = cpu_backend(settings);
  const bool has_network = find_network(settings.model.name) != nullptr;
  const Settings resolved = resolve_settings(settings, data);
  // Before any weights are made, since their size may follow a window that is far too long.
  Windows windows =
      make_windows(data, has_network || settings.lookback != kAuto ? resolved.lookback : 1, settings.horizon);
  Trained trained{has_network ? Model(resolved, data.schema) : fit_baseline(settings, tables, cpu),
                  {},
                  {},
                  describe(data, data.split.train, windows.train),
                  describe(data, data.split.validation, windows.validation),
                  describe(data, data.split.test, windows.test),
                  data.notes};
  trained.notes.insert(trained.notes.end(), windows.notes.begin(), windows.notes.end());
  trained.model.trained_until = trained.validation_part.end;
  const kernels::BackendPtr device =
      has_network ? training_backend(trained.model, tables, windows.train, trained.notes) : cpu;
  trained.kernels = device->name();
  if (has_network) fit_ridge(trained.model, tables, windows, cpu);

  if (observer.before_training) observer.before_training(trained);
  if (has_network) trained.training = train(trained.model, tables, windows, device, observer);
  if (std::string ending = describe_ending(trained); !ending.empty())
    trained.notes.push_back(std::move(ending));
  return trained;
}

FitResult evaluate(Trained trained, const Tables& tables, Baselines baselines) {
  const Settings& settings = trained.model.settings();
  const kernels::BackendPtr cpu = cpu_backend(settings);
  const auto origins =
      scored_origins(*tables.data, tables.data->split.test, settings.lookback, settings.horizon);
  Scores test = score(trained.model, tables, origins, baselines.season, cpu);
  Forecast forecast = predict(trained.model, tables, cpu);
  return {std::move(trained), std::move(test), std::move(baselines), std::move(forecast)};
}

FitResult fit(Table table, const Settings& settings, const FitObserver& observer) {
  const Tables tables = prepare_tables(std::move(table), settings);
  Trained trained = fit_model(settings, tables, observer);
  Baselines baselines(trained.model.settings(), tables, cpu_backend(settings));
  return evaluate(std::move(trained), tables, std::move(baselines));
}

FitResult fit(const std::filesystem::path& file, const Settings& settings, const FitObserver& observer) {
  return fit(read_table(file, settings.read), settings, observer);
}

}  // namespace tidegate
