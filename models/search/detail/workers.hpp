#pragma once

#include <condition_variable>
#include <deque>
#include <future>

#include <tidegate/models/search/detail/trial_runner.hpp>

namespace tidegate::tuning {

/// Trains jobs on threads of this process. The cores of idle workers are lent to the running trials, so that
/// the last trials of an iteration keep them busy. Destroying it abandons what is running.
class Workers {
 public:
  Workers(const TrialRunner& runner, int count) : runner_(runner), count_(count) {}
  ~Workers() { cancelled_ = true; }

  int count() const { return count_; }
  bool has_room() const { return running_ < count_; }
  void start(Job job);
  /// A trial that has ended by then, if any. Throws what its training threw.
  std::optional<Trial> take(std::chrono::milliseconds patience);

 private:
  const TrialRunner& runner_;
  int count_;
  std::atomic<int> running_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;
  std::condition_variable has_ended_;
  std::deque<int> ended_;
  /// By trial number. Last, since destroying these waits for their threads.
  std::map<int, std::future<Trial>> outcomes_;
};

}  // namespace tidegate::tuning
