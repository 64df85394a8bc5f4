#include <tidegate/models/search/search.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include <tidegate/core/support/error.hpp>
#include <tidegate/core/support/stopwatch.hpp>
#include <tidegate/models/search/detail/iterations.hpp>
#include <tidegate/models/search/detail/records.hpp>
#include <tidegate/models/search/detail/search_report.hpp>
#include <tidegate/models/storage/run_folder.hpp>
#include <tidegate/models/training/thread_ration.hpp>

namespace tidegate {
namespace {

namespace fs = std::filesystem;

void check_options(const SearchOptions& options) {
  if (options.method != "pso" && options.method != "random")
    throw InputError(fmt::format("--method cannot be '{}': give pso or random.", options.method));
  const auto check_range = [](const char* flag, int value, int low, int high) {
    if (value < low || value > high)
      throw InputError(
          fmt::format("--{} cannot be {}: give a whole number from {} to {}.", flag, value, low, high));
  };
  check_range("particles", options.particles, 1, 10'000);
  check_range("iterations", options.iterations, 0, 100'000);
  check_range("seeds", options.seeds, 1, 1000);
  if (options.workers != kAuto) check_range("workers", options.workers, 1, 1024);
  if (!(options.subset > 0 && options.subset <= 1))
    throw InputError(fmt::format("--subset cannot be {}: give a share above 0, up to 1.", options.subset));
  if (!(options.time_limit >= 0)) throw InputError("--time-limit cannot be negative.");
  validate(options.space);
}

/// The settings that every trial starts from.
Settings trial_settings(Settings settings) {
  validate(settings);
  if (!settings.train.init.empty())
    throw InputError("--init is for fit; a search trains every trial afresh.");
  if (settings.train.epochs == 0) throw InputError("--epochs cannot be 0 in a search: no trial would learn.");
  if (settings.model.name == "auto") settings.model.name = "bigru";
  if (settings.train.epochs == kAuto) settings.train.epochs = 25;
  if (settings.train.patience == kAuto) settings.train.patience = 5;
  // Losses cannot be compared with one another.
  if (settings.train.monitor == "loss") settings.train.monitor = "mae";
  // This decides how batches are sliced, and so the results: it must not follow the machine.
  if (settings.threads == kAuto) settings.threads = 2;
  settings.train.retrain = true;
  return settings;
}

/// Tries each choice and each end of a range on the data, so that no search fails hours in for one of them.
void check_ends(const Space& space, const tuning::TrialRunner& runner) {
  std::vector<Assignment> middle = values_at(space, std::vector(space.size(), 0.5));
  for (size_t i = 0; i < space.size(); ++i) {
    std::vector<Assignment> params = middle;
    const bool is_choice = space[i].kind == Dimension::Kind::choice;
    for (const std::string& value :
         is_choice ? space[i].choices : std::vector{space[i].value_at(0), space[i].value_at(1)}) {
      params[i].values = {value};
      try {
        runner.cost(params);
      } catch (const InputError& error) {
        throw InputError(
            fmt::format("The space holds {}, which cannot be trained.\n{}", describe(params), error.what()));
      }
    }
  }
}

/// Has a fit of no cost refuse now what the winner's would refuse at the end.
void check_data(const tuning::TrialRunner& runner) {
  Settings naive = runner.base();
  naive.model.name = "naive";
  fit_model(naive, runner.tables());
}

const Trial& find_best(const std::vector<Trial>& trials, int planned) {
  const Trial* best = nullptr;
  for (const Trial& trial : trials) {
    if (tuning::is_new_best(trial, best)) best = &trial;
  }
  if (best != nullptr) return *best;
  if (std::ssize(trials) == planned)
    throw InputError("Every trial diverged. Lower the range of train.learning_rate.");
  throw std::runtime_error("The search was stopped before any trial was complete. --resume goes on with it.");
}

}  // namespace

Settings search_settings(std::vector<Assignment> assignments) {
  assignments.insert(assignments.begin(), {{"train.epochs", {"auto"}}, {"train.patience", {"auto"}}});
  return make_settings(assignments);
}

double parse_time_limit(const std::string& text) {
  const std::map<std::string, double> units{{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
  double number = 0;
  const auto unit = units.find(std::from_chars(text.data(), text.data() + text.size(), number).ptr);
  if (unit == units.end() || !(number > 0))
    throw InputError(fmt::format("--time-limit cannot be '{}': give a time such as 90s, 30m or 1.5h.", text));
  return number * unit->second;
}

SearchResult search(const Table& table, const Settings& settings, const SearchOptions& options,
                    const SearchObserver& observer) {
  const Stopwatch stopwatch;
  check_options(options);
  tuning::check_search_folder(options);
  Settings untuned = trial_settings(settings), winner = untuned;
  const tuning::TrialRunner runner(table, untuned, options.seeds, options.subset);
  check_ends(options.space, runner);
  check_data(runner);
  std::optional<tuning::Journal> journal;
  if (!options.out.empty()) journal.emplace(options, tuning::search_identity(table, runner, options));
  if (observer.notes) observer.notes(runner.notes());

  const int ranks_here = options.cluster != nullptr ? options.cluster->ranks_here() : 1;
  const int workers =
      options.workers != kAuto ? options.workers : runner.default_workers(options.particles, ranks_here);
  const int planned = options.particles * (options.iterations + 1);
  std::vector<Trial> trials = tuning::run_iterations(
      runner, options, workers, tuning::data_identity(table, runner.tables().data->schema),
      journal ? &*journal : nullptr, observer);
  const Trial best = find_best(trials, planned);

  for (const Assignment& param : best.params) assign(winner, param);
  untuned.train.refit = false;
  const ThreadRation ration([&] { return workers; });
  SearchResult result{fit(table, winner, observer.winner), fit(table, untuned, observer.untuned),
                      std::move(trials), best};
  result.untuned_fitness =
      result.untuned.training.best_loss + tuning::size_charge(result.untuned.model.settings());
  for (const Trial& trial : result.trials) result.epochs += trial.epochs;
  result.planned_trials = planned;
  result.seconds = stopwatch.seconds();
  result.winner.report.search = tuning::describe_search(result, options);
  if (journal) journal->finish(run_files(options.out, result));
  return result;
}

std::vector<FileContents> run_files(const fs::path& folder, const SearchResult& result) {
  std::vector<FileContents> files = run_files(folder, result.winner);
  for (auto& [path, bytes] : files) {
    if (path.filename() == "metrics.json") bytes = tuning::with_search(bytes, result);
  }
  files.push_back({folder / tuning::kTrialsFile});
  for (const Trial& trial : result.trials) files.back().bytes += tuning::trial_line(trial);
  return files;
}

}  // namespace tidegate
