#include <tidegate/models/blend/detail/side_by_side.hpp>

#include <atomic>
#include <future>

#include <tidegate/models/training/thread_ration.hpp>

namespace tidegate {

void side_by_side(size_t count, int workers, const TrainingObserver& observer,
                  const std::function<void(size_t, const TrainingObserver&)>& job) {
  std::atomic<size_t> started = 0, ended = 0;
  std::atomic<bool> stopped = false;
  const auto report = [&] {
    const double done = static_cast<double>(ended) / static_cast<double>(count);
    if (observer.after_step && !observer.after_step(0, 0, done)) stopped = true;
  };
  const auto work = [&] {
    const ThreadRation one_thread([] { return 1; });
    for (size_t i = started++; i < count; i = started++, ++ended)
      job(i, {.after_step = [&](int, int, double) { return !stopped; }});
  };
  report();
  std::vector<std::future<void>> threads(std::min<size_t>(workers, count));
  try {
    for (std::future<void>& thread : threads) thread = std::async(std::launch::async, work);
    for (std::future<void>& thread : threads) {
      while (thread.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout) report();
      thread.get();
    }
  } catch (...) {
    // The other threads are waited for, and need not finish their training.
    stopped = true;
    throw;
  }
}

}  // namespace tidegate
