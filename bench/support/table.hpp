#pragma once

#include <tidegate/bench/support/contest.hpp>

namespace tidegate::bench {

/// One contender's timing of one task.
struct Row {
  Task task;
  const Contender* contender;
  int threads = 0;
  /// Of each run; empty if the row was filtered out.
  std::vector<double> seconds;
  /// The largest over its results, each relative to its largest float64 value.
  double error = 0;
  bool accurate = true;
  /// Too slow to repeat, so timed by its first run alone.
  bool shortened = false;
};

/// Prints each contender's fastest row of each task, then the geometric means of the speed-ups.
void print_table(const Contest& contest, const std::vector<Row>& rows);

}  // namespace tidegate::bench
