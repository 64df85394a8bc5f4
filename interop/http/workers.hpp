#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace tidegate::http {

/// A few threads that take jobs in the order given. However many clients there are, that bounds the memory in
/// use, and keeps the weights in those threads' caches.
class Workers {
 public:
  /// A job is told which worker has it, counting from 0.
  using Job = std::function<void(size_t worker)>;

  explicit Workers(size_t count);

  /// Waits until the job is done, and throws what it threw.
  void run(Job job);

 private:
  void work(const std::stop_token& stop, size_t worker);

  std::mutex mutex_;
  std::condition_variable_any added_;
  std::deque<std::packaged_task<void(size_t)>> waiting_;
  std::vector<std::jthread> threads_;
};

}  // namespace tidegate::http
