#include <tidegate/interop/http/workers.hpp>

namespace tidegate::http {

Workers::Workers(size_t count) {
  for (size_t worker = 0; worker < count; ++worker)
    threads_.emplace_back([this, worker](const std::stop_token& stop) { work(stop, worker); });
}

void Workers::run(Job job) {
  std::unique_lock lock(mutex_);
  std::future<void> done = waiting_.emplace_back(std::move(job)).get_future();
  lock.unlock();
  added_.notify_one();
  done.get();
}

void Workers::work(const std::stop_token& stop, size_t worker) {
  for (std::unique_lock lock(mutex_); added_.wait(lock, stop, [this] { return !waiting_.empty(); });
       lock.lock()) {
    std::packaged_task<void(size_t)> task = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    task(worker);
  }
}

}  // namespace tidegate::http
