#include <tidegate/models/search/detail/trial_runner.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>
#include <tidegate/models/ridge/fit_ridge.hpp>
#include <tidegate/models/settings/defaults.hpp>
#include <tidegate/models/settings/variants.hpp>

namespace tidegate::tuning {
namespace {

/// The share of the first epoch after which a trial is glanced at.
constexpr double kGlance = 0.25;
/// Fewer say too little to judge a trial by.
constexpr double kFewestSteps = 24;

std::string tables_key(const Settings& settings) {
  const DataOptions& data = settings.data;
  return fmt::format("{} {} {}", data.scaler, data.spikes, fmt::join(data.features, "\n"));
}

double target_scale(const Tables& tables) { return tables.data->series[0].targets[0].scale; }

}  // namespace

double standing(const std::vector<double>& curve, size_t point) {
  const auto end = curve.begin() + std::min<Index>(point + 1, std::ssize(curve));
  return point == 0 ? curve[0] : *std::min_element(curve.begin() + 1, end);
}

double size_charge(const Settings& resolved) {
  return 1e-4 * resolved.model.hidden / 192 * resolved.model.layers;
}

TrialRunner::TrialRunner(const Table& table, Settings base, int seeds, double subset)
    : table_(table), base_(std::move(base)), seeds_(seeds), subset_(subset) {
  const Task task = task_for({});
  const TrainSettings& train = task.settings.train;
  double windows = static_cast<double>(task.windows.train.size()) / train.stride;
  if (train.epoch_windows > 0) windows = std::min<double>(windows, train.epoch_windows);
  const double epochs_to_tell = kFewestSteps * train.batch_size / windows;
  first_rung_ = epochs_to_tell <= kGlance ? 0 : static_cast<size_t>(std::ceil(epochs_to_tell));
  const Model model(task.settings, task.tables.data->schema);
  notes_ = task.tables.data->notes;
  on_gpu_ = !training_backend(model, task.tables, task.windows.train, notes_)->on_host();
}

int TrialRunner::default_workers(int particles, int ranks_here) const {
  return std::max(1, (on_gpu_ ? particles : cpu_backend(Settings{})->threads()) / ranks_here);
}

const Tables& TrialRunner::tables_for(const Settings& settings) const {
  const std::scoped_lock lock(tables_mutex_);
  const std::string key = tables_key(settings);
  if (!tables_.contains(key)) tables_.emplace(key, prepare_tables(table_, settings));
  return tables_.at(key);
}

TrialRunner::Task TrialRunner::task_for(const std::vector<Assignment>& params) const {
  Settings settings = base_;
  for (const Assignment& param : params) assign(settings, param);
  if (find_network(settings.model.name) == nullptr) {
    throw InputError(fmt::format("A search tunes one network, which {} is not. Choose another --model.",
                                 settings.model.name));
  }
  const Tables& tables = tables_for(settings);
  const Dataset& data = *tables.data;
  if (settings.data.scaler != base_.data.scaler && data.series.size() * data.schema.target_count() > 1)
    throw InputError("data.scaler can be searched for one target of one series alone. Give it with --set.");
  settings = resolve_settings(settings, data);
  Windows windows = make_windows(data, settings.lookback);
  windows.test.clear();
  windows.train = sample_origins(windows.train, std::ceil(subset_ * std::ssize(windows.train)));
  return {std::move(settings), tables, std::move(windows)};
}

double TrialRunner::cost(const std::vector<Assignment>& params) const {
  const Task task = task_for(params);
  const Settings& settings = task.settings;
  const Index parameters = Model(settings, task.tables.data->schema).parameters().trainable_count();
  return 1.0 * parameters * settings.lookback / settings.model.segment / settings.train.stride;
}

void TrialRunner::start_from_ridge(const Model& model, const Task& task) const {
  const std::optional<Ridge>& ridge = model.ridge();
  if (!ridge) return;
  const Settings& settings = task.settings;
  const std::string key = fmt::format("{} {} {} {} {}", settings.lookback, settings.strategy,
                                      settings.model.transform, settings.data.calendar, tables_key(settings));
  std::unique_lock lock(ridges_mutex_);
  if (const auto known = ridges_.find(key); known != ridges_.end()) {
    ridge->copy_solution(known->second);
    return;
  }
  // Two threads may both solve it, which is no slower than one waiting for the other.
  lock.unlock();
  fit_ridge(model, task.tables, task.windows, cpu_backend(settings));
  lock.lock();
  ridges_.emplace(key, *ridge);
}

Trial TrialRunner::run(const Job& job, const std::atomic<bool>& cancelled) const {
  Trial trial = job.trial;
  Task task = task_for(trial.params);
  task.settings.device = on_gpu_ ? "cuda" : "cpu";
  const double to_base_scale = target_scale(task.tables) / target_scale(tables());
  const auto fitness_of = [&](double error) { return error * to_base_scale + size_charge(task.settings); };
  const auto goes_on = [&](double error) {
    const size_t point = trial.curve.size();
    trial.curve.push_back(fitness_of(error));
    return point >= job.bars.size() || !(standing(trial.curve, point) > job.bars[point]);
  };

  TrainingObserver plain{.after_step = [&](int, int, double) { return !cancelled; }}, judging = plain;
  judging.after_epoch = [&](const TrainingLog& log) {
    return goes_on(log.epochs.back().validation_loss) || std::ssize(log.epochs) == task.settings.train.epochs;
  };
  if (first_rung_ == 0) {
    judging.after_glance = goes_on;
    judging.glance_at = kGlance;
  } else {
    trial.curve.push_back(NAN);
  }

  double sum = 0;
  for (int seed = 0; seed < seeds_ && !cancelled; ++seed) {
    const Model model(task.settings, task.tables.data->schema);
    start_from_ridge(model, task);
    const TrainingLog log = train(model, task.tables, task.windows, forecasting_backend(task.settings),
                                  seed == 0 ? judging : plain);
    const bool only_glanced = trial.curve.size() == 1;
    trial.epochs += only_glanced ? kGlance : static_cast<double>(log.epochs.size());
    const double fitness = only_glanced ? trial.curve[0] : fitness_of(log.best_loss);
    if (log.end == TrainingLog::End::diverged || !std::isfinite(fitness)) {
      trial.status = Trial::Status::diverged;
      return trial;
    }
    if (log.end == TrainingLog::End::stopped) {
      trial.status = Trial::Status::pruned;
      trial.fitness = fitness;
      return trial;
    }
    sum += fitness;
    task.settings.train.seed = seed_after(task.settings.train.seed);
  }
  trial.fitness = sum / seeds_;
  return trial;
}

}  // namespace tidegate::tuning
