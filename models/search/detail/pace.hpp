#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tidegate/core/support/stopwatch.hpp>

namespace tidegate::tuning {

/// Tells how long a search will take from how long its trials have taken. Work is cost × epochs, and
/// `final_work` is that of the trainings which follow the trials.
class Pace {
 public:
  /// A limit of 0 is none.
  Pace(double limit, int particles) : limit_(limit), particles_(particles) {}

  void add_trial(double work) {
    end_times_.push_back(stopwatch_.seconds());
    work_ += work;
  }

  /// Whether the trials must end for all to be done within the limit.
  bool is_time_up(double final_work) const { return stopwatch_.seconds() > deadline(final_work); }

  /// At the pace of the last three iterations, since trials get shorter as the bars rise. NaN at first.
  double seconds_left(int trials_left, double final_work) const {
    const int ended = static_cast<int>(end_times_.size()), recent = std::min(ended, 3 * particles_);
    if (ended < std::min(3, particles_)) return NAN;
    const double now = stopwatch_.seconds(), since = recent < ended ? end_times_[ended - recent - 1] : 0;
    const double for_trials = std::min((now - since) / recent * trials_left, deadline(final_work) - now);
    return std::max(0.0, for_trials) + seconds_for(final_work);
  }

 private:
  double seconds_for(double work) const { return work_ > 0 ? work / work_ * end_times_.back() : 0; }

  /// The trials get at least half of the time.
  double deadline(double final_work) const {
    return limit_ > 0 ? std::max(limit_ / 2, limit_ - seconds_for(final_work)) : INFINITY;
  }

  double limit_;
  int particles_;
  Stopwatch stopwatch_;
  std::vector<double> end_times_;
  double work_ = 0;
};

}  // namespace tidegate::tuning
