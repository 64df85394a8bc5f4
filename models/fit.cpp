#include <tidegate/models/fit.hpp>

#include <fmt/format.h>

#include <tidegate/core/support/error.hpp>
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

/// Takes over a saved model's weights and calibration, and tests only on times that it has not seen.
void take_over(const Model& start, const Dataset& data, Trained& trained) {
  Model& model = trained.model;
  try {
    model.load_weights([&](const std::string& name) { return start.parameters().find(name); });
  } catch (const InputError& error) {
    throw InputError(fmt::format(
        "The model of --init does not fit these settings: {}. Leave its sizes as they are.", error.what()));
  }
  if (model.settings().levels == start.settings().levels) model.calibration = start.calibration;
  const Time seen = data.parse_time(start.trained_until);
  if (seen > data.parse_time(model.trained_until)) model.trained_until = start.trained_until;
  const auto was_seen = [&](int32_t origin) { return data.time_of(origin + data.gap + 1) <= seen; };
  if (const size_t left_out = std::erase_if(trained.windows.test, was_seen); left_out > 0) {
    trained.notes.push_back(
        fmt::format("Left out {} test windows from up to {}, which the model of --init was trained on.",
                    left_out, start.trained_until));
  }
}

Model load_start(const Settings& settings) {
  Model start = Model::load(settings.train.init);
  const Settings& saved = start.settings();
  const auto task = [](Settings all) {
    all.data.split.clear();
    return to_yaml(
        {.data = all.data, .horizon = all.horizon, .gap = all.gap, .model = {.name = all.model.name}});
  };
  if (find_network(saved.model.name) == nullptr)
    throw InputError("--init needs a network; a baseline is simply fitted again.");
  if (task(settings) != task(saved)) {
    throw InputError(
        "--init goes on with the saved model's architecture, columns, scaling and horizon. Leave those flags "
        "out.");
  }
  return start;
}

/// The same recipe on every row, for as many epochs as validated best. It keeps the calibration.
void refit(FitResult& result, const Tables& tables, const FitObserver& observer, const Model* start) {
  const Settings& settings = result.model.settings();
  const std::vector<int32_t> origins = training_origins(*tables.data, Part::all, settings.lookback);
  Model model(settings, result.model.schema());
  if (start != nullptr) {
    model.load_weights([&](const std::string& name) { return start->parameters().find(name); });
  } else {
    fit_ridge(model, tables, result.windows, cpu_backend(settings), origins);
  }
  std::vector<double> rates(result.training.best_epoch);
  for (size_t epoch = 0; epoch < rates.size(); ++epoch)
    rates[epoch] = result.training.epochs[epoch].learning_rate;
  if (!rates.empty()) {
    const TrainingLog log = train_at_rates(model, tables, origins, rates,
                                           training_backend(model, tables, origins, result.notes), observer);
    if (log.end != TrainingLog::End::last_epoch) {
      result.notes.emplace_back(
          "Training on all rows did not finish, so the model that was scored is the one saved.");
      return;
    }
  }
  const Dataset& data = *tables.data;
  const std::string end = data.span(Part::all).end, &before = result.model.trained_until;
  model.trained_until = data.parse_time(end) > data.parse_time(before) ? end : before;
  model.calibration = result.model.calibration;
  result.report.caveats.emplace_back(
      "The scores are those of the model before it was trained again on all rows.");
  result.model = std::move(model);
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

std::vector<Assignment> continue_from(const std::filesystem::path& model) {
  const Settings fresh;
  Settings settings = Model::load(model).settings();
  // These belong to one file or one run, not to the model.
  settings.data.split = fresh.data.split;
  settings.train.refit = fresh.train.refit;
  settings.device = fresh.device;
  settings.threads = fresh.threads;
  settings.train.init = model.string();
  return parse_yaml_settings(to_yaml(settings), model.string());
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
  return trained;
}

FitResult fit(Table table, const Settings& settings, const FitObserver& observer) {
  check_task(settings);
  const std::unique_ptr<Model> start =
      settings.train.init.empty() ? nullptr : std::make_unique<Model>(load_start(settings));
  const Tables tables = start ? prepare_for(*start, std::move(table), settings.data.split)
                              : prepare_tables(std::move(table), settings);
  const kernels::BackendPtr cpu = cpu_backend(settings);
  FitResult result{fit_model(settings, tables, observer, start.get())};
  result.test = score_beside(result.model, Baselines(result.model.settings(), tables, cpu), tables,
                             result.windows.test, cpu);
  result.report = describe_fit(result, tables);
  if (settings.train.refit) refit(result, tables, observer, start.get());

  if (std::string lack = lacking_future(result.model, *tables.data); lack.empty()) {
    result.forecast = predict(result.model, tables, cpu);
  } else {
    result.forecast = {!tables.data->schema.series.empty(), result.model.calibration.levels};
    result.notes.push_back("There is no forecast yet. " + lack);
  }
  add_forecast(result.report, result, *tables.data);
  return result;
}

FitResult fit(const std::filesystem::path& file, const Settings& settings, const FitObserver& observer) {
  return fit(read_table(file, settings.read), settings, observer);
}

}  // namespace tidegate
