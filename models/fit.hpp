#pragma once

#include <tidegate/models/forecast.hpp>
#include <tidegate/models/scoring/baselines.hpp>
#include <tidegate/models/training/device.hpp>
#include <tidegate/models/training/trainer.hpp>

namespace tidegate {

struct SplitPart {
  /// Empty for a part with no rows.
  std::string start, end;
  size_t windows = 0;
};

/// A model with how it was trained.
struct Trained {
  Model model;
  TrainingLog training;
  /// The back end's name.
  std::string kernels;
  SplitPart train_part, validation_part, test_part;
  std::vector<std::string> notes;
};

struct FitResult : Trained {
  Scores test;
  Baselines baselines;
  /// From the end of the data.
  Forecast forecast;
};

struct FitObserver : TrainingObserver {
  /// Called with the untrained model, once the settings and the data have been accepted.
  std::function<void(const Trained&)> before_training;
};

/// From a file to a scored model and its forecast. Throws InputError for bad data or settings.
FitResult fit(const std::filesystem::path& file, const Settings& settings, const FitObserver& observer = {});
FitResult fit(Table table, const Settings& settings, const FitObserver& observer = {});

// The stages of `fit`, for those who run many models on the same data.

/// The calendar is always prepared, since the ridge baseline reads it even where the model does not.
Tables prepare_tables(Table table, const Settings& settings);
/// Reads nothing in the test part.
Trained fit_model(const Settings& settings, const Tables& tables, const FitObserver& observer = {});
FitResult evaluate(Trained trained, const Tables& tables, Baselines baselines);

/// A note on how training ended, or nothing if it ended as usual.
std::string describe_ending(const Trained& trained);

}  // namespace tidegate
