#include <tidegate/models/search/detail/iterations.hpp>

#include <algorithm>

#include <tidegate/models/search/detail/pace.hpp>
#include <tidegate/models/search/detail/pruner.hpp>
#include <tidegate/models/search/detail/ranks.hpp>
#include <tidegate/models/search/detail/workers.hpp>
#include <tidegate/optim/swarm.hpp>

namespace tidegate::tuning {
namespace {

struct Candidate {
  Trial trial;
  double cost;
};

class Iterations {
 public:
  Iterations(const TrialRunner& runner, const SearchOptions& options, int workers, const Identity& data,
             Journal* journal, const SearchObserver& observer)
      : runner_(runner),
        options_(options),
        observer_(observer),
        journal_(journal),
        ranks_(options, runner.base(), data),
        workers_(runner, workers),
        pruner_(runner.first_rung()),
        pace_(options.time_limit, options.particles) {}

  std::vector<Trial> run() {
    Swarm swarm(std::ssize(options_.space),
                {options_.particles, options_.iterations, static_cast<uint64_t>(runner_.base().train.seed)});
    for (int iteration = 0; iteration <= options_.iterations && evaluate(iteration, swarm); ++iteration) {
      options_.method == "pso" ? swarm.move() : swarm.scatter();
    }
    std::vector<Trial> trials;
    trials.reserve(ended_.size());
    for (const auto& [number, trial] : ended_) trials.push_back(trial);
    return trials;
  }

 private:
  /// Returns whether the iteration was finished.
  bool evaluate(int iteration, Swarm& swarm) {
    const int first = iteration * options_.particles;
    std::vector<Candidate> fresh;
    std::vector<std::pair<Trial, int>> repeats;
    for (int particle = 0; particle < options_.particles; ++particle) {
      const Trial trial{first + particle, iteration, values_at(options_.space, swarm.positions()[particle])};
      if (const auto [known, is_new] = first_with_.emplace(describe(trial.params), trial.number); is_new) {
        fresh.push_back({trial, runner_.cost(trial.params)});
      } else {
        repeats.emplace_back(trial, known->second);
      }
    }
    std::ranges::stable_sort(fresh, {}, &Candidate::cost);

    // The first iteration has none before it to be judged against. So it goes in waves that double, cheapest
    // first, and its costly trials meet a bar too.
    size_t wave = iteration == 0 && options_.prune ? 1 : fresh.size();
    for (std::span<const Candidate> rest = fresh; !rest.empty(); wave *= 2) {
      const size_t count = std::min(wave, rest.size());
      if (!train(rest.first(count))) return false;
      rest = rest.subspan(count);
    }
    for (auto& [trial, original] : repeats) {
      trial.status = Trial::Status::cached;
      trial.fitness = ended_.at(original).fitness;
      if (!recall(trial)) record(trial, 0);
    }

    std::vector<double> fitness(options_.particles);
    for (int particle = 0; particle < options_.particles; ++particle)
      fitness[particle] = ended_.at(first + particle).fitness;
    swarm.tell(fitness);
    return true;
  }

  /// Trains the costliest first, so that the short ones fill the gaps. Returns whether all ended.
  bool train(std::span<const Candidate> cheapest_first) {
    const std::vector<double> bars = options_.prune ? pruner_.bars() : std::vector<double>();
    std::vector<Job> waiting;
    for (const auto& [trial, cost] : cheapest_first) {
      if (!recall(trial)) waiting.push_back({trial, bars});
    }
    for (size_t unfinished = waiting.size(); unfinished > 0;) {
      if (is_over()) return false;
      for (; !waiting.empty() && (workers_.has_room() || ranks_.has_room()); waiting.pop_back())
        workers_.has_room() ? workers_.start(waiting.back()) : ranks_.start(waiting.back());
      std::optional<Trial> trial = ranks_.take();
      if (!trial) trial = workers_.take(ranks_.workers() > 0 ? kPollInterval : kReportInterval);
      if (!trial) continue;
      const Candidate& sent = *std::ranges::find(cheapest_first, trial->number,
                                                 [](const Candidate& one) { return one.trial.number; });
      // Another rank's copy may spell its numbers differently.
      trial->params = sent.trial.params;
      record(*trial, sent.cost);
      --unfinished;
    }
    for (const auto& [trial, cost] : cheapest_first) pruner_.add(ended_.at(trial.number));
    return true;
  }

  bool recall(const Trial& trial) {
    const std::optional<Trial> earlier = journal_ != nullptr ? journal_->recall(trial) : std::nullopt;
    if (earlier) keep(*earlier);
    return earlier.has_value();
  }

  const Trial& keep(const Trial& trial) {
    const Trial& kept = ended_[trial.number] = trial;
    if (is_new_best(kept, best_)) {
      best_ = &kept;
      final_work_ = final_work(kept);
    }
    return kept;
  }

  /// The winner and the untuned model are each trained twice, on all windows but not on all cores.
  double final_work(const Trial& winner) const {
    const double epochs = winner.epochs / options_.seeds / options_.subset;
    return 2 * epochs * (runner_.cost(winner.params) + runner_.cost({})) *
           std::max(1.0, 1.0 * all_workers() / runner_.base().threads);
  }

  int all_workers() const { return workers_.count() + ranks_.workers(); }

  void record(const Trial& trial, double cost) {
    if (journal_ != nullptr) journal_->append(trial);
    pace_.add_trial(cost * trial.epochs);
    report(&keep(trial));
  }

  /// A time limit waits for a first winner.
  bool is_over() {
    if (since_report_.seconds() >= std::chrono::duration<double>(kReportInterval).count() || !has_reported_)
      report(nullptr);
    return is_stopped_ || (best_ != nullptr && pace_.is_time_up(final_work_));
  }

  void report(const Trial* latest) {
    since_report_ = {};
    has_reported_ = true;
    SearchProgress progress{static_cast<int>(ended_.size()), options_.particles * (options_.iterations + 1),
                            all_workers(), latest, best_};
    progress.seconds_left = pace_.seconds_left(progress.total - progress.done, final_work_);
    if (observer_.progress && !observer_.progress(progress)) is_stopped_ = true;
  }

  static constexpr std::chrono::milliseconds kReportInterval{100};

  const TrialRunner& runner_;
  const SearchOptions& options_;
  const SearchObserver& observer_;
  Journal* journal_;
  Ranks ranks_;
  Workers workers_;
  Pruner pruner_;
  std::map<int, Trial> ended_;
  /// The first trial of each choice of settings.
  std::map<std::string, int> first_with_;
  const Trial* best_ = nullptr;

  Pace pace_;
  double final_work_ = 0;
  Stopwatch since_report_;
  bool has_reported_ = false, is_stopped_ = false;
};

}  // namespace

std::vector<Trial> run_iterations(const TrialRunner& runner, const SearchOptions& options, int workers,
                                  const Identity& data, Journal* journal, const SearchObserver& observer) {
  return Iterations(runner, options, workers, data, journal, observer).run();
}

bool is_new_best(const Trial& trial, const Trial* best) {
  return trial.status == Trial::Status::complete &&
         (best == nullptr || std::pair(trial.fitness, trial.number) < std::pair(best->fitness, best->number));
}

}  // namespace tidegate::tuning
