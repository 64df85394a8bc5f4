#include <tidegate/models/fit.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <tidegate/core/support/error.hpp>
#include <tidegate/models/continuation.hpp>
#include <tidegate/models/fit_report.hpp>
#include <tidegate/models/intervals/calibrate.hpp>
#include <tidegate/models/ridge/fit_ridge.hpp>
#include <tidegate/models/settings/defaults.hpp>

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

void check_task(const Settings& settings) {
  validate(settings);
  if (settings.data.split.size() == 3 && settings.data.split[1] == 0) {
    throw InputError(
        "--split needs a validation part: it chooses the best epoch and calibrates the intervals.");
  }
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

/// The same recipe on other windows, for as many epochs as validated best. It keeps the calibration.
/// Nothing, if training did not finish.
std::optional<Model> train_again(Trained& trained, const Tables& tables, const std::vector<int32_t>& origins,
                                 const FitObserver& observer, const Model* start) {
  const Settings& settings = trained.model.settings();
  Model model(settings, trained.model.schema());
  if (start != nullptr) {
    model.load_weights([&](const std::string& name) { return start->parameters().find(name); });
  } else {
    fit_ridge(model, tables, trained.windows, cpu_backend(settings), origins);
  }
  std::vector<double> rates(trained.training.best_epoch);
  for (size_t epoch = 0; epoch < rates.size(); ++epoch)
    rates[epoch] = trained.training.epochs[epoch].learning_rate;
  if (!rates.empty()) {
    const TrainingLog log = train_at_rates(model, tables, origins, rates,
                                           training_backend(model, tables, origins, trained.notes), observer);
    if (log.end != TrainingLog::End::last_epoch) return std::nullopt;
  }
  model.trained_until = trained.model.trained_until;
  model.calibration = trained.model.calibration;
  return model;
}

void retrain(Trained& trained, const Tables& tables, const FitObserver& observer, const Model* start) {
  const Dataset& data = *tables.data;
  std::vector<int32_t> origins = training_origins(data, Part::all, trained.model.settings().lookback);
  std::erase_if(origins, [&](int32_t origin) {
    return origin + data.gap + data.horizon >= data.series_of(origin).split.validation.end;
  });
  if (std::optional<Model> model = train_again(trained, tables, origins, observer, start)) {
    trained.model = std::move(*model);
  } else {
    trained.notes.emplace_back(
        "Training again with the validation part did not finish, so the model from before it is kept.");
  }
}

void refit(FitResult& result, const Tables& tables, const FitObserver& observer, const Model* start) {
  if (start != nullptr && result.training.best_epoch == 0) return;
  const Dataset& data = *tables.data;
  std::optional<Model> model = train_again(
      result, tables, training_origins(data, Part::all, result.model.settings().lookback), observer, start);
  if (!model) {
    result.notes.emplace_back(
        "Training on all rows did not finish, so the model that was scored is the one saved.");
    return;
  }
  const std::string end = data.span(Part::all).end;
  if (data.parse_time(end) > data.parse_time(model->trained_until)) model->trained_until = end;
  result.report.caveats.emplace_back(
      "The scores are those of the model before it was trained again on all rows.");
  result.model = std::move(*model);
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
  if (!trained.model.settings().train.init.empty())
    return "No epoch improved on the model of --init, so its weights are unchanged.";
  return trained.model.ridge() ? "No epoch improved on the ridge regression that the network starts from, so "
                                 "the forecast is that regression's."
                               : "No epoch improved on the first weights, which are kept.";
}

Tables prepare_tables(Table table, const Settings& settings) {
  check_task(settings);
  DataOptions options = settings.data;
  options.calendar = true;
  return Tables(prepare(std::move(table), options, {settings.horizon, settings.gap}));
}

Trained fit_model(const Settings& settings, const Tables& tables, const FitObserver& observer,
                  const Model* start) {
  const Dataset& data = *tables.data;
  const kernels::BackendPtr cpu = cpu_backend(settings);
  const bool has_network = find_network(settings.model.name) != nullptr;
  const Settings resolved = resolve_settings(settings, data);
  // Before any weights are made, since their size may follow a window that is far too long.
  make_windows(data, has_network || settings.lookback != kAuto ? resolved.lookback : 1);
  require_validation_labels(data);
  Trained trained{has_network ? Model(resolved, data.schema) : fit_baseline(settings, tables, cpu)};
  Model& model = trained.model;
  const Windows& windows = trained.windows = make_windows(data, model.settings().lookback);
  trained.notes = data.notes;
  trained.notes.insert(trained.notes.end(), windows.notes.begin(), windows.notes.end());
  model.trained_until = data.span(Part::validation).end;
  if (start != nullptr) {
    take_over(*start, data, trained);
  } else if (has_network) {
    fit_ridge(model, tables, windows, cpu);
  }
  trained.parts = describe_parts(data, windows);
  const kernels::BackendPtr device =
      has_network ? training_backend(model, tables, windows.train, trained.notes) : cpu;
  trained.kernels = device->name();

  if (observer.before_training) observer.before_training(trained);
  if (has_network) trained.training = train(model, tables, windows, device, observer);
  if (std::string ending = describe_ending(trained); !ending.empty())
    trained.notes.push_back(std::move(ending));
  if (model.calibration.levels.empty()) model.calibration = calibrate(model, tables, windows.validation, cpu);
  if (settings.train.retrain) retrain(trained, tables, observer, start);
  return trained;
}

FitResult fit(Table table, const Settings& settings, const FitObserver& observer) {
  check_task(settings);
  const std::unique_ptr<Model> start =
      settings.train.init.empty() ? nullptr : std::make_unique<Model>(load_start(settings));
  Settings of_baselines = settings;
  const Tables tables = start ? prepare_continuation(*start, table, of_baselines)
                              : prepare_tables(std::exchange(table, {}), settings);
  const kernels::BackendPtr cpu = cpu_backend(settings);
  FitResult result{fit_model(settings, tables, observer, start.get())};
  // A saved model's columns and padding are its own, and would hold the baselines back.
  const Baselines baselines(result.model.settings(),
                            start ? prepare_tables(std::move(table), of_baselines) : tables, cpu);
  result.test = baselines.score_beside(result.model, tables, result.windows.test, cpu);
  result.report = describe_fit(result, tables);
  if (settings.train.refit) refit(result, tables, observer, start.get());

  if (std::string lack = lacking_future(result.model, *tables.data); lack.empty()) {
    result.forecast = predict(result.model, tables, cpu);
  } else {
    result.forecast = {!tables.data->schema.series.empty(), result.model.calibration.levels};
    result.notes.push_back("There is no forecast yet. " + lack);
  }
  add_forecast(result.report, result, *tables.data);
  result.notes.insert(result.notes.end(), result.report.caveats.begin(), result.report.caveats.end());
  return result;
}

FitResult fit(const std::filesystem::path& file, const Settings& settings, const FitObserver& observer) {
  return fit(read_table(file, settings.read), settings, observer);
}

}  // namespace tidegate
