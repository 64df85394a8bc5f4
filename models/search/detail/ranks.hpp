#pragma once

#include <tidegate/models/search/detail/records.hpp>

namespace tidegate::tuning {

/// How long a rank sleeps between looks for a message, which leaves its cores to the trials.
inline constexpr std::chrono::milliseconds kPollInterval{2};

/// The workers of a cluster's other ranks, as the leader sees them. Destroying it dismisses them.
class Ranks {
 public:
  /// Waits until each has prepared its data. Throws InputError if that differs from `data`.
  /// Without a cluster in the options there are none.
  Ranks(const SearchOptions& options, const Settings& settings, const Identity& data);
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  int workers() const { return workers_; }
  bool has_room() const { return !idle_.empty(); }
  void start(const Job& job);
  /// A trial that has ended, if any. Throws what a rank threw.
  std::optional<Trial> take();

 private:
  Cluster* cluster_;
  int workers_ = 0;
  /// The rank of each idle worker.
  std::vector<int> idle_;
};

}  // namespace tidegate::tuning
