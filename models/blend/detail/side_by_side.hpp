#pragma once

#include <tidegate/models/training/trainer.hpp>

namespace tidegate {

/// Runs job(0) to job(count - 1), each on one thread, `workers` at a time. Only the calling thread reports to
/// `observer`, with the share of jobs that are done; if it says stop, so does the observer that jobs get.
void side_by_side(size_t count, int workers, const TrainingObserver& observer,
                  const std::function<void(size_t, const TrainingObserver&)>& job);

}  // namespace tidegate
