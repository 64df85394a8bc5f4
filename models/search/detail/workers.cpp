#include <tidegate/models/search/detail/workers.hpp>

#include <tidegate/models/training/thread_ration.hpp>

namespace tidegate::tuning {

void Workers::start(Job job) {
  ++running_;
  const int number = job.trial.number;
  outcomes_[number] = std::async(std::launch::async, [this, number, job = std::move(job)] {
    const ThreadRation ration([this] { return count_ / running_; });
    std::packaged_task<Trial()> training([&] { return runner_.run(job, cancelled_); });
    training();
    const std::scoped_lock lock(mutex_);
    ended_.push_back(number);
    has_ended_.notify_one();
    return training.get_future().get();
  });
}

std::optional<Trial> Workers::take(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  if (!has_ended_.wait_for(lock, patience, [&] { return !ended_.empty(); })) return std::nullopt;
  std::future<Trial> outcome = std::move(outcomes_.extract(ended_.front()).mapped());
  ended_.pop_front();
  lock.unlock();
  --running_;
  return outcome.get();
}

}  // namespace tidegate::tuning
