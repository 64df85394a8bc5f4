#pragma once

#include <functional>

#include <tidegate/kernels/backend.hpp>

namespace tidegate {

/// While one lives, the CPU back ends that its thread makes from settings use, for each run, at most the
/// threads that `at_hand` gives at that moment. A batch is sliced as ever, so no result changes.
class ThreadRation {
 public:
  explicit ThreadRation(std::function<int()> at_hand);
  ThreadRation(const ThreadRation&) = delete;
  ThreadRation& operator=(const ThreadRation&) = delete;
  ~ThreadRation();

  /// The back end under this thread's ration, or as it is where there is none.
  static kernels::BackendPtr apply(kernels::BackendPtr cpu);

 private:
  std::function<int()> at_hand_;
  const ThreadRation* outer_;
};

}  // namespace tidegate
