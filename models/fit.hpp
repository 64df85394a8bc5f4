#pragma once

#include <tidegate/models/forecast.hpp>
#include <tidegate/models/report/report.hpp>
#include <tidegate/models/scoring/baselines.hpp>
#include <tidegate/models/training/device.hpp>
#include <tidegate/models/training/trainer.hpp>

namespace tidegate {

struct Candidate;

/// A model with how it was trained.
struct Trained {
  Model model;
  TrainingLog training;
  /// The back end's name.
  std::string kernels;
  Windows windows;
  /// Training, validation and test. A part with no rows has no start or end.
  std::vector<Report::Part> parts;
  std::vector<std::string> notes;
  /// Whether the model went on to learn from the validation part.
  bool retrained = false;
  /// Of the training part, under a structural model.
  double log_likelihood = 0;
  /// What an auto model tried, and the validation error of its blend before any second training.
  std::vector<Candidate> candidates;
  double blend_error = 0;
  /// Null until something has needed them.
  std::shared_ptr<const Baselines> baselines;
};

struct Candidate {
  std::string name;
  Trained trained;
  /// Zero if it was left out.
  double weight = 0;
  /// The monitored error, in training deviations.
  double validation_error = 0;

  bool is_network() const { return find_network(trained.model.settings().model.name) != nullptr; }
};

struct FitResult : Trained {
  /// On the test windows.
  Scoreboard test;
  /// From the end of the data. It has no traces where known-future rows are lacking.
  Forecast forecast;
  Report report;
};

struct FitObserver : TrainingObserver {
  /// Called with the untrained model, once the settings and the data have been accepted.
  std::function<void(const Trained&)> before_training;
};

/// From a file to a scored model and its forecast. Throws InputError for bad data or settings.
FitResult fit(const std::filesystem::path& file, const Settings& settings, const FitObserver& observer = {});
FitResult fit(Table table, const Settings& settings, const FitObserver& observer = {});

/// The assignments that make a fit start from a saved model. Others may follow them.
std::vector<Assignment> continue_from(const std::filesystem::path& model);

// The stages of `fit`, for those who run many models on the same data.

/// The calendar is always prepared, since the ridge baseline reads it even where the model does not.
Tables prepare_tables(Table table, const Settings& settings);
/// Trains and calibrates a model, or goes on training `start`. It reads nothing in the test part.
/// `baselines` of the same task and tables spare an auto model the fitting of its own.
Trained fit_model(const Settings& settings, const Tables& tables, const FitObserver& observer = {},
                  const Model* start = nullptr, const std::shared_ptr<const Baselines>& baselines = {});
/// What `train.retrain` adds to fit_model: the chosen recipe again, with the validation part. Baselines stay.
void retrain(Trained& trained, const Tables& tables, const TrainingObserver& observer = {},
             const Model* start = nullptr);
/// A note on how training ended, or nothing if it ended as usual.
std::string describe_ending(const Trained& trained);

}  // namespace tidegate
