#pragma once

#include <variant>

#include <tidegate/bench/support/contest.hpp>

namespace tidegate::bench {

struct ContestOptions {
  std::vector<std::vector<Index>> sizes;
  int threads;
  /// Spent on each timing.
  double seconds = 0.3;
};

/// The options, or the status to exit with after help or an error has been printed.
std::variant<ContestOptions, int> parse_command_line(const Contest& contest, int argc, char** argv);

}  // namespace tidegate::bench
