#include <tidegate/models/search/detail/search_report.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/models/settings/declarations.hpp>

namespace tidegate::tuning {
namespace {

std::string summary(const SearchResult& result, const SearchOptions& options) {
  std::vector<std::string> counts;
  for (const auto status :
       {Trial::Status::complete, Trial::Status::pruned, Trial::Status::cached, Trial::Status::diverged}) {
    if (const auto count = std::ranges::count(result.trials, status, &Trial::status); count > 0)
      counts.push_back(fmt::format("{} {}", count, status_name(status)));
  }
  const bool stopped = std::ssize(result.trials) < result.planned_trials;
  return fmt::format("{} made {}{} trials ({}) and trained {:.0f} epochs in all.",
                     options.method == "pso" ? "A particle swarm" : "A random search", result.trials.size(),
                     stopped ? fmt::format(" of its {}", result.planned_trials) : "", fmt::join(counts, ", "),
                     result.epochs);
}

std::string difference(double winner, double untuned) {
  const double percent = 100 * (winner / untuned - 1);
  if (!(std::abs(percent) >= 0.05)) return "the same";
  return fmt::format("{:.1f}% {}", std::abs(percent), percent < 0 ? "lower" : "higher");
}

std::string verdict(const SearchResult& result) {
  const Scores &winner = result.winner.test.model.scores, &untuned = result.untuned.test.model.scores;
  const std::string on_validation = fmt::format(
      "Beside the untuned model, the winner's fitness is {} ({:.4g} against {:.4g})",
      difference(result.best.fitness, result.untuned_fitness), result.best.fitness, result.untuned_fitness);
  if (winner.labels == 0) return on_validation + ".";
  return fmt::format("{} and its test MAE is {} ({:.4g} against {:.4g}).", on_validation,
                     difference(winner.judged_mae(), untuned.judged_mae()), winner.judged_mae(),
                     untuned.judged_mae());
}

std::string value_in(const FitResult& fitted, const std::string& key) {
  Settings settings = fitted.model.settings();
  return fmt::to_string(fmt::join(find_setting(settings, key).read(), ", "));
}

}  // namespace

Report::Search describe_search(const SearchResult& result, const SearchOptions& options) {
  Report::Search search{summary(result, options), verdict(result),
                        result.winner.model.settings().train.monitor == "mse" ? "MSE" : "MAE"};
  for (const Dimension& dimension : options.space) {
    search.dimensions.push_back({dimension.key, dimension.range(), value_in(result.untuned, dimension.key),
                                 value_in(result.winner, dimension.key)});
  }
  double best = NAN;
  for (const Trial& trial : result.trials) {
    if (trial.number == result.best.number) search.winner = search.fitness.size();
    search.fitness.push_back(trial.status == Trial::Status::complete ? trial.fitness : NAN);
    search.best.push_back(best = std::fmin(best, search.fitness.back()));
  }
  return search;
}

}  // namespace tidegate::tuning
