#pragma once

#include <tidegate/core/support/files.hpp>
#include <tidegate/models/fit.hpp>
#include <tidegate/models/search/cluster.hpp>
#include <tidegate/models/search/space.hpp>
#include <tidegate/models/search/trial.hpp>

namespace tidegate {

/// The members carry the names of the flags of `tidegate search`.
struct SearchOptions {
  /// "pso", or "random" for as many uniform draws.
  std::string method = "pso";
  Space space = default_space();
  /// There are particles × (iterations + 1) trials.
  int particles = 15, iterations = 20;
  /// Trials side by side in each process: by default one a core, or a whole iteration on a GPU. It changes no
  /// result.
  int workers = kAuto;
  /// In seconds, or 0 for none. Trials end when what is left should just do for training the winner.
  double time_limit = 0;
  bool prune = true;
  /// A trial's fitness is the mean over this many seeds, each trained on this share of the windows.
  int seeds = 1;
  double subset = 1;
  /// The folder for the journal and, at the end, the run. Without one, nothing is written.
  std::filesystem::path out;
  /// Whether to go on with the journal in `out`, and whether to replace what is there.
  bool resume = false, force = false;
  /// Other processes to share the trials with, each of which calls serve_trials.
  Cluster* cluster = nullptr;
};

struct SearchProgress {
  /// Those that have ended, resumed ones included, and all.
  int done = 0, total = 0;
  int workers = 0;
  /// The trial that has just ended, and the best that was trained to its end. Either may be null.
  const Trial *latest = nullptr, *best = nullptr;
  /// NaN until it can be told.
  double seconds_left = NAN;
};

/// Everything is optional, and is called on the thread that called `search`.
struct SearchObserver {
  /// Called after each trial and about ten times a second. Returning false ends the trials, as a time limit
  /// does. Throwing ends the search at once. Either way the journal can be resumed.
  std::function<bool(const SearchProgress&)> progress;
  /// For the training of the winner, and then of the untuned model.
  FitObserver winner, untuned;
  /// Gets the notes on the data and the device, before the first trial.
  std::function<void(const std::vector<std::string>&)> notes;
};

struct SearchResult {
  /// Both were trained again on the training and validation parts before they were tested.
  FitResult winner, untuned;
  /// By number.
  std::vector<Trial> trials;
  Trial best;
  double untuned_fitness = 0;
  /// Over all trials.
  double epochs = 0;
  /// That this call took.
  double seconds = 0;
  /// Those of the whole search; `trials` has fewer if it was stopped.
  int planned_trials = 0;
};

/// As make_settings, but a preset's epochs and patience give way to those of a trial.
Settings search_settings(std::vector<Assignment> assignments);

/// "90", "90s", "30m" or "1.5h", in seconds. Throws InputError.
double parse_time_limit(const std::string& text);

/// Looks for the settings in the space that do best on the validation part, the others being as given, and
/// tests the winner. Where they are auto, trials take 25 epochs, a patience of 5 and `bigru`.
/// Throws InputError, before any training, for bad data, settings or options.
SearchResult search(const Table& table, const Settings& settings, const SearchOptions& options = {},
                    const SearchObserver& observer = {});

/// The winner's run, with the search in its report and metrics, and trials.jsonl: the files for write_run.
std::vector<FileContents> run_files(const std::filesystem::path& folder, const SearchResult& result);

}  // namespace tidegate
