#include <tidegate/models/compare.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>
#include <tidegate/core/support/stopwatch.hpp>
#include <tidegate/models/detail/second_training.hpp>
#include <tidegate/models/settings/defaults.hpp>

namespace tidegate {
namespace {

struct Run {
  double mae, rmse, validation_mae, seconds;
};

Contender summarize(std::string name, const Model& model, const std::vector<Run>& runs) {
  const double count = static_cast<double>(runs.size());
  Contender row{.name = std::move(name), .runs = static_cast<int>(runs.size())};
  row.parameters = model.parameters().count();
  for (const Run& run : runs) {
    row.mae += run.mae / count;
    row.rmse += run.rmse / count;
    row.validation_mae += run.validation_mae / count;
    row.seconds += run.seconds / count;
  }
  double squares = 0;
  for (const Run& run : runs) squares += std::pow(run.mae - row.mae, 2);
  row.mae_spread = count > 1 ? std::sqrt(squares / (count - 1)) : NAN;
  return row;
}

}  // namespace

Comparison compare(Table table, const Settings& base, const std::vector<Variant>& variants, int seeds,
                   const FitObserver& observer) {
  if (base.train.refit || !base.train.init.empty())
    throw InputError("--refit and --init are for fit; a comparison saves no model.");
  const Tables tables = prepare_tables(std::move(table), base);
  const Dataset& data = *tables.data;
  const kernels::BackendPtr cpu = cpu_backend(base);
  const Windows windows = make_windows(data, 1);
  if (windows.test.empty()) throw InputError("A comparison needs a test part. Change --split.");
  for (const Variant& variant : variants)
    make_windows(data, resolve_settings(variant.settings, data).lookback);

  const auto baselines = std::make_shared<const Baselines>(base, tables, cpu);
  // Those of a blend of these baselines that has learnt from the validation part.
  std::vector<Member> retrained_members;
  Comparison comparison{
      {}, windows.test.size(), seeds, data.schema.target_count() > 1 || data.series.size() > 1, data.notes};
  std::vector<Contender>& rows = comparison.contenders;
  const auto validation_mae = [&](const Model& model) {
    return score(model, tables, windows.validation, baselines->season, cpu).judged_mae();
  };
  const auto run_of = [&](const Model& model, double validated, double seconds) {
    const Scores test = score(model, tables, windows.test, baselines->season, cpu);
    return Run{test.judged_mae(), test.judged_rmse(), validated, seconds};
  };
  for (const Variant& variant : variants) {
    // The baselines are always there.
    if (variant.name == variant.settings.model.name && is_baseline(variant.name)) continue;
    Settings settings = variant.settings;
    settings.train.retrain = false;
    std::vector<Run> runs;
    for (int seed = 0; seed < seeds; ++seed, settings.train.seed = seed_after(settings.train.seed)) {
      const Stopwatch stopwatch;
      Trained trained = fit_model(settings, tables, observer, nullptr,
                                  settings.season == base.season ? baselines : nullptr);
      // Taken while the validation part is still unseen.
      const double validated = validation_mae(trained.model);
      if (variant.settings.train.retrain) retrain(trained, tables, observer);
      if (trained.retrained && trained.baselines == baselines) retrained_members = trained.model.members();
      runs.push_back(run_of(trained.model, validated, stopwatch.seconds()));
      if (const std::string ending = describe_ending(trained); !ending.empty()) {
        comparison.notes.push_back(fmt::format("{}, seed {}: {}", variant.name, settings.train.seed, ending));
      }
      if (seed + 1 == seeds) rows.push_back(summarize(variant.name, trained.model, runs));
    }
  }
  const Baselines tested = base.train.retrain ? retrained(*baselines, retrained_members) : *baselines;
  for (const auto& [model, seconds] : baselines->entries) {
    const std::string& name = model.settings().model.name;
    rows.push_back(summarize(name, model, {run_of(tested.model(name), validation_mae(model), seconds)}));
  }
  return comparison;
}

}  // namespace tidegate
