#include <tidegate/models/search/detail/records.hpp>
#include <tidegate/models/storage/run_folder.hpp>
#include <tidegate/tests/models/samples.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>

namespace {

using Status = Trial::Status;

SearchOptions small(const std::string& space =
                        "hidden: {low: 2, high: 9}\nlearning_rate: {low: 1e-4, high: 0.1, log: true}") {
  return {.space = parse_space(space), .particles = 4, .iterations = 2, .workers = 2};
}

SearchResult search_load(const SearchOptions& options, const std::string& words = "",
                         const SearchObserver& observer = {}, const std::string& file = load_file()) {
  return search(parse_table(file), quick_settings("model=bigru epochs=4 " + words), options, observer);
}

std::string lines(const SearchResult& result) {
  std::string text;
  for (const Trial& trial : result.trials) text += tuning::trial_line(trial);
  return text;
}

long count(const SearchResult& result, Status status) {
  return std::ranges::count(result.trials, status, &Trial::status);
}

struct Interruption {};

SearchObserver interrupting_after(int trials) {
  return {
      [=](const SearchProgress& progress) { return progress.done < trials ? true : throw Interruption{}; }};
}

/// The validation MAE in training deviations, from an ordinary fit and the scorer.
double validation_error(const std::string& words) {
  const Settings settings = quick_settings(
      "retrain=false model=bigru epochs=4 patience=5 monitor=mae floor_at_zero=false " + words);
  const Tables tables = prepare_tables(parse_table(load_file()), settings);
  const Trained trained = fit_model(settings, tables);
  return score(trained.model, tables, trained.windows.validation, 1, kernels::cpu_backend()).scaled_mae;
}

}  // namespace

TEST_CASE("neither the number of workers nor the test rows change a trial or the winner's weights") {
  // A batch of two makes an epoch long enough for a glance.
  const std::string words = GENERATE("batch_size=8", "batch_size=2 epochs=2 ridge=false");
  SearchOptions options = small();
  const SearchResult expected = search_load(options, words);
  CHECK(count(expected, Status::pruned) > 0);
  CHECK(std::ranges::any_of(expected.trials, [](const Trial& trial) { return trial.epochs == 0.25; }) ==
        words.starts_with("batch_size=2"));
  options.workers = 1;
  const SearchResult actual = search_load(options, words, {}, load_file(400, 340));
  CHECK(lines(actual) == lines(expected));
  CHECK(actual.winner.model.serialize() == expected.winner.model.serialize());
  CHECK(actual.winner.test.model.scores.mae != expected.winner.test.model.scores.mae);
}

TEST_CASE("fitness is a fit's validation MAE and a charge for size, whatever the loss, window and scaler") {
  SearchOptions options = small(
      "{loss: [mse, pinball], lookback: [6, 20], scaler: [minmax], layers: [1, 2], "
      "transform: [none, log]}");
  options.particles = 6;
  options.iterations = 0;
  options.prune = false;
  options.seeds = 2;
  for (const Trial& trial : search_load(options).trials) {
    const std::string words = describe(trial.params);
    CAPTURE(words);
    const double mean = (validation_error(words + " seed=0") + validation_error(words + " seed=1")) / 2;
    CHECK(trial.fitness ==
          Approx(mean + 1e-4 * 8 / 192 * std::stoi(trial.params[3].values[0])).epsilon(1e-5));
  }
}

TEST_CASE("the winner is the best trial, trained again with the validation part") {
  const SearchResult result = search_load(small(), "ridge=false");
  for (const Trial& trial : result.trials)
    CHECK((trial.status != Status::complete || trial.fitness >= result.best.fitness));
  const Settings& settings = result.winner.model.settings();
  CHECK(std::to_string(settings.model.hidden) == result.best.params[0].values[0]);
  CHECK(result.winner.training.best_loss + 1e-4 * settings.model.hidden / 192 == Approx(result.best.fitness));
  CHECK(result.untuned.model.settings().model.hidden == 8);

  std::vector<long> steps;
  FitObserver observer;
  observer.after_epoch = [&](const TrainingLog& log) {
    if (log.epochs.size() == 1) steps.push_back(log.steps);
    return true;
  };
  CHECK(fit(parse_table(load_file()), settings, observer).model.serialize() ==
        result.winner.model.serialize());
  // The 60 validation rows each end one more window.
  const long windows = std::ssize(result.winner.windows.train);
  CHECK(steps == std::vector{(windows + 31) / 32, (windows + 60 + 31) / 32});
}

TEST_CASE("equal settings are trained once, and a diverged trial ranks last") {
  SearchOptions options = small("learning_rate: [0.01, 1e12]");
  options.method = "random";
  const std::string words = "optimizer=sgd clip_norm=0 loss=mse ridge=false";
  const SearchResult result = search_load(options, words);
  CHECK(count(result, Status::complete) == 1);
  CHECK(count(result, Status::diverged) == 1);
  CHECK(count(result, Status::cached) == 10);
  CHECK(result.epochs == 4 + 1);
  CHECK(describe(result.best.params) == "learning_rate=0.01");
  CHECK_THROWS_WITH(search_load(small("learning_rate: [1e12]"), words), mentions("Every trial diverged"));
}

TEST_CASE("a subset, another seed and random draws each give other trials") {
  const std::string usual = lines(search_load(small()));
  SearchOptions subset = small(), random = small();
  subset.subset = 0.5;
  random.method = "random";
  CHECK(lines(search_load(subset)) != usual);
  CHECK(lines(search_load(random)) != usual);
  CHECK(lines(search_load(small(), "seed=1")) != usual);
}

TEST_CASE("what cannot be trained is refused before a journal is begun") {
  const ScratchFolder scratch;
  const auto refusal = [&](const std::string& space, const std::string& words) {
    SearchOptions options = small(space);
    options.out = scratch / "run";
    search_load(options, words);
  };
  CHECK_THROWS_WITH(refusal("lookback: {low: 4, high: 900}", ""),
                    mentions("lookback=900") && mentions("Too few rows"));
  CHECK_THROWS_WITH(refusal("model: [gru, ridge]", ""), mentions("one network"));
  CHECK_THROWS_WITH(refusal("scaler: [minmax]", "target=y,x"), mentions("one target"));
  CHECK_THROWS_WITH(refusal("hidden: [4]", "epochs=0"), mentions("--epochs"));
  CHECK_FALSE(std::filesystem::exists(scratch / "run"));
}

TEST_CASE("a search that was cut short resumes to the same end, and only as itself") {
  const ScratchFolder scratch;
  SearchOptions options = small();
  const std::string expected = lines(search_load(options));
  options.out = scratch / "run";
  options.resume = true;
  options.time_limit = 1e-9;
  CHECK(search_load(options).trials.size() == 1);
  options.time_limit = 0;
  CHECK_THROWS_AS(search_load(options, "", interrupting_after(6)), Interruption);

  SearchOptions other = options;
  other.space[0].high = 10;
  CHECK_THROWS_WITH(search_load(other), mentions("model.hidden is 2 to 10, not 2 to 9"));
  CHECK_THROWS_WITH(search_load(options, "loss=mse"), mentions("train.loss is mse"));
  CHECK_THROWS_WITH(search_load(options, "", {}, load_file(399)), mentions("rows is 399, not 400"));

  int trained = 0;
  search_load(options, "", {[&](const SearchProgress& progress) {
                if (progress.latest == nullptr || trained++ > 0) return true;
                CHECK_THROWS_WITH(search_load(options), mentions("Another search is running"));
                return true;
              }});
  CHECK(trained == 6);
  CHECK(read_file(options.out / "trials.jsonl") == expected);

  scratch.write("run/trials.jsonl", "oops\n" + expected);
  CHECK_THROWS_WITH(search_load(options), mentions("line 1"));
  scratch.write("run/search.json", R"({"format_version": 99})");
  CHECK_THROWS_WITH(search_load(options), mentions("version 99"));
}

TEST_CASE("a forced search leaves the earlier run whole until it ends") {
  const ScratchFolder scratch;
  SearchOptions options = small();
  options.out = scratch / "run";
  const SearchResult first = search_load(options);
  options.force = true;
  CHECK_THROWS_AS(search_load(options, "seed=1", interrupting_after(3)), Interruption);
  CHECK(read_file(options.out / "trials.jsonl") == lines(first));
  CHECK(read_file(options.out / kModelFile) == first.winner.model.serialize());

  options.resume = true;
  const SearchResult second = search_load(options, "seed=1");
  CHECK(read_file(options.out / "trials.jsonl") == lines(second));
  CHECK_FALSE(std::filesystem::exists(options.out / "unfinished"));
  CHECK_THAT(read_file(options.out / "metrics.json"), mentions("\"untuned\""));
  CHECK_THAT(read_file(options.out / kReportFile), mentions("<section id=\"search\">"));
}

TEST_CASE("a preset's epochs give way to a trial's, but not the user's") {
  CHECK(search_settings({{"preset", {"pso_bigru"}}}).train.epochs == kAuto);
  CHECK(search_settings({{"preset", {"pso_bigru"}}, {"epochs", {"60"}}}).train.epochs == 60);
  CHECK(parse_time_limit("1.5h") == 5400);
}
