#pragma once

#include <string>
#include <utility>
#include <vector>

#include <tidegate/models/trace.hpp>

namespace tidegate {

/// What report.html shows, as plain values. A number that is unknown or undefined is NaN.
struct Report {
  struct Scores {
    std::string name;
    double mae, rmse, smape, mase;
    std::vector<double> mae_per_step;
  };

  struct Coverage {
    double level, measured;  ///< in percent
  };

  struct Part {
    std::string name, start, end;
    size_t windows;
  };

  /// How a search came to the model's settings.
  struct Search {
    struct Dimension {
      std::string name, range, untuned, winner;
    };

    /// In sentences: what was tried, and what it gained.
    std::string summary, verdict;
    /// What a fitness is, in words.
    std::string measure;
    std::vector<Dimension> dimensions;
    /// For each trial: its fitness if it was trained to the end, and the best so far.
    std::vector<double> fitness, best;
    size_t winner = 0;
  };

  /// The data file's name, and the time between its rows in words.
  std::string source, step;
  std::vector<std::string> targets;
  size_t series_count = 1;
  int horizon = 0;

  /// One sentence on the model against the best baseline, and whether it beat it.
  std::string verdict;
  bool beats_baselines = false;
  /// The model, then the baselines; empty without a test part.
  std::vector<Scores> scores;
  /// Whether MAE and RMSE are in training deviations, as they are for several targets or series.
  bool scaled = false;
  std::vector<Coverage> coverage;

  /// For the first few targets and series: the recent past, then the forecast, if one could be made.
  std::vector<Trace> forecasts;
  /// For the same: the end of the test part, with a new forecast every `horizon` steps.
  std::vector<Trace> tests;

  std::vector<double> train_loss, validation_loss;
  /// Counted from 1; 0 if the first weights were kept.
  int best_epoch = 0;

  /// Where the first forecast looked, if the model attends: [1 or horizon, times], each row adding up to 1.
  std::vector<std::string> attention_times;
  std::vector<double> attention;

  /// Without dimensions, unless the model is the winner of a search.
  Search search;

  std::vector<Part> parts;
  /// What limits the scores' meaning, to be shown beside the verdict.
  std::vector<std::string> caveats;
  /// What was filled, merged or left out.
  std::vector<std::string> notes;
  /// Labels and values: the model, its inputs, its size and so on.
  std::vector<std::pair<std::string, std::string>> facts;
};

/// One self-contained page.
std::string render_html(const Report& report);

}  // namespace tidegate
