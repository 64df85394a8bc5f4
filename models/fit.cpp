#include <tidegate/models/fit.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <tidegate/core/support/error.hpp>
#include <tidegate/models/blend/detail/fit_blend.hpp>
#include <tidegate/models/continuation.hpp>
#include <tidegate/models/detail/fit_stages.hpp>
#include <tidegate/models/fit_report.hpp>
#include <tidegate/models/intervals/calibrate.hpp>
#include <tidegate/models/ridge/fit_ridge.hpp>

namespace tidegate {
namespace {

void check_task(const Settings& settings) {
  validate(settings);
  if (settings.data.split.size() == 3 && settings.data.split[1] == 0) {
    throw InputError(
        "--split needs a validation part: it chooses the best epoch and calibrates the intervals.");
  }
}

/// An auto model forecasts from a file that is too short for three parts, and goes without the test part.
std::vector<double> split_without_test(const Dataset& data) {
  int rows = 0;
  for (const Series& series : data.series) rows = std::max(rows, series.rows.size());
  const double validation = (data.horizon + 0.5) / rows;
  const bool is_needed = static_cast<int>(DataOptions().split[1] * rows + 1e-6) < data.horizon;
  return is_needed && rows > 2 * data.horizon + data.gap + 1 ? std::vector{1 - validation, validation, 0.0}
                                                             : std::vector<double>();
}

Trained fit_one(const Settings& settings, const Tables& tables, const FitObserver& observer,
                const Model* start) {
  Trained trained = set_up(settings, tables);
  const Model& model = trained.model;
  const bool has_network = find_network(settings.model.name) != nullptr;
  if (start != nullptr) {
    take_over(*start, *tables.data, trained);
  } else if (has_network) {
    fit_ridge(model, tables, trained.windows, cpu_backend(settings));
  }
  const kernels::BackendPtr device =
      has_network ? training_backend(model, tables, trained.windows.train, trained.notes)
                  : cpu_backend(settings);
  trained.kernels = device->name();
  if (observer.before_training) observer.before_training(trained);
  if (has_network) trained.training = train(model, tables, trained.windows, device, observer);
  return trained;
}

bool has_learned(const Trained& trained) {
  return trained.training.best_epoch > 0 || std::ranges::any_of(trained.candidates, [](const Candidate& one) {
           return one.trained.training.best_epoch > 0;
         });
}

void refit(FitResult& result, const Tables& tables, const FitObserver& observer, const Model* start) {
  if (start != nullptr && !has_learned(result)) return;
  const Dataset& data = *tables.data;
  std::optional<Model> model = train_again(result, tables, Through::all_rows, observer, start);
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
  const std::string kept = !trained.candidates.empty() ? "each candidate's best weights"
                           : log.best_epoch > 0 ? fmt::format("the weights of epoch {}", log.best_epoch)
                                                : "the first weights";
  if (log.end == TrainingLog::End::diverged) {
    return fmt::format(
        "Training stopped in epoch {} because the loss was no longer finite; {} are kept. Lower "
        "train.learning_rate.",
        log.epochs.size(), kept);
  }
  if (log.end == TrainingLog::End::stopped) {
    return fmt::format("Training was stopped in epoch {}; {} are kept.", log.epochs.size(), kept);
  }
  if (has_learned(trained) || log.epochs.empty()) return "";
  if (!trained.model.settings().train.init.empty())
    return "No epoch improved on the model of --init, so its weights are unchanged.";
  if (!trained.candidates.empty()) return "";
  return trained.model.ridge() ? "No epoch improved on the ridge regression that the network starts from, so "
                                 "the forecast is that regression's."
                               : "No epoch improved on the first weights, which are kept.";
}

Tables prepare_tables(Table table, const Settings& settings) {
  check_task(settings);
  DataOptions options = settings.data;
  options.calendar = true;
  const Reach reach{settings.horizon, settings.gap};
  constexpr int kFewRows = 100'000;
  if (settings.model.name == kAutoModel && options.split == DataOptions().split && table.rows() < kFewRows) {
    Dataset data = prepare(table, options, reach);
    options.split = split_without_test(data);
    if (options.split.empty()) return Tables(std::move(data));
    data = prepare(std::move(table), options, reach);
    data.notes.push_back(
        fmt::format("There are too few rows for a test part at --horizon {}, so the last {} validate and "
                    "there are no scores.",
                    settings.horizon, data.series[0].split.validation.size()));
    return Tables(std::move(data));
  }
  return Tables(prepare(std::move(table), options, reach));
}

Trained fit_model(const Settings& settings, const Tables& tables, const FitObserver& observer,
                  const Model* start, const std::shared_ptr<const Baselines>& baselines) {
  Trained trained = settings.model.name == kAutoModel
                        ? fit_blend(settings, tables, observer, start, baselines)
                        : fit_one(settings, tables, observer, start);
  if (std::string ending = describe_ending(trained); !ending.empty())
    trained.notes.push_back(std::move(ending));
  if (!trained.candidates.empty() && start == nullptr) trained.notes.push_back(describe_choice(trained));
  Model& model = trained.model;
  if (model.calibration.levels.empty())
    model.calibration = calibrate(model, tables, trained.windows.validation, cpu_backend(settings));
  if (settings.train.retrain) retrain(trained, tables, observer, start);
  return trained;
}

void retrain(Trained& trained, const Tables& tables, const TrainingObserver& observer, const Model* start) {
  if (is_baseline(trained.model.settings().model.name) || trained.training.end == TrainingLog::End::stopped)
    return;
  if (std::optional<Model> model = train_again(trained, tables, Through::validation, observer, start)) {
    trained.model = std::move(*model);
    trained.retrained = true;
  } else {
    trained.notes.emplace_back(
        "Training again with the validation part did not finish, so the model from before it is kept.");
  }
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
  if (!result.baselines) {
    result.baselines = std::make_shared<Baselines>(
        result.model.settings(), start ? prepare_tables(std::move(table), of_baselines) : tables, cpu);
  }
  if (result.retrained) {
    // The ridge in a saved blend is an older one.
    const auto members = start ? std::span<const Member>() : result.model.members();
    result.baselines = std::make_shared<Baselines>(retrained(*result.baselines, members));
  }
  result.test = result.baselines->score_beside(result.model, tables, result.windows.test, cpu);
  result.report = describe_fit(result, tables);
  if (settings.train.refit) refit(result, tables, observer, start.get());

  if (std::string lack = lacking_future(result.model, *tables.data); lack.empty()) {
    result.forecast = predict(result.model, tables, cpu);
  } else {
    result.forecast = {!tables.data->schema.series.empty(), result.model.calibration.levels};
    result.notes.push_back("There is no forecast yet. " + lack);
  }
  add_forecast(result.report, result, *tables.data);
  result.notes.append_range(result.report.caveats);
  return result;
}

FitResult fit(const std::filesystem::path& file, const Settings& settings, const FitObserver& observer) {
  return fit(read_table(file, settings.read), settings, observer);
}

}  // namespace tidegate
