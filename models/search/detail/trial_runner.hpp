#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include <tidegate/models/search/search.hpp>

namespace tidegate::tuning {

/// A trial to be trained. Its outcome depends on nothing else.
struct Job {
  Trial trial;
  /// It is pruned where its standing exceeds these; see `standing`.
  std::vector<double> bars;
};

/// What a trial is judged by at a point of its curve: the glance itself, or the best epoch so far.
double standing(const std::vector<double>& curve, size_t point);

/// What is added to a validation error, so that the smaller of two equal models wins.
double size_charge(const Settings& resolved);

/// Trains trials on prepared tables and ridge starts that they share. Any number of threads may call it.
class TrialRunner {
 public:
  /// The table must outlive it.
  TrialRunner(const Table& table, Settings base, int seeds, double subset);

  /// Proportional to the time of an epoch, roughly. Throws InputError for settings that cannot be trained.
  double cost(const std::vector<Assignment>& params) const;
  /// Returns early, with a trial that means nothing, once `cancelled` is set.
  Trial run(const Job& job, const std::atomic<bool>& cancelled) const;

  /// For a process that has its machine's cores to share with so many ranks.
  int default_workers(int particles, int ranks_here) const;
  /// The first point of a curve by which a trial can be judged.
  size_t first_rung() const { return first_rung_; }
  const Settings& base() const { return base_; }
  const Tables& tables() const { return tables_for(base_); }
  /// On the data, and on the choice of device.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  /// Resolved, with the tables and windows that they call for.
  struct Task {
    Settings settings;
    const Tables& tables;
    Windows windows;
  };

  Task task_for(const std::vector<Assignment>& params) const;
  const Tables& tables_for(const Settings& settings) const;
  void start_from_ridge(const Model& model, const Task& task) const;

  const Table& table_;
  Settings base_;
  int seeds_;
  double subset_;
  std::vector<std::string> notes_;
  size_t first_rung_ = 0;
  bool on_gpu_ = false;

  mutable std::mutex tables_mutex_, ridges_mutex_;
  mutable std::map<std::string, Tables> tables_;
  mutable std::map<std::string, Ridge> ridges_;
};

}  // namespace tidegate::tuning
