#pragma once

// A kernel benchmark is a contest: several implementations do the same work on the same numbers.

#include <functional>

#include <tidegate/bench/support/peak.hpp>
#include <tidegate/core/tensor.hpp>

namespace tidegate::bench {

enum class Pass { inference, training };

inline const char* name_of(Pass pass) { return pass == Pass::inference ? "inference" : "forward+backward"; }

struct Task {
  /// In the order of Contest::axes.
  std::vector<Index> sizes;
  Pass pass;

  bool operator==(const Task&) const = default;
};

/// The outputs and then, in training, the gradients, in one order and layout for all contenders.
using Results = std::vector<std::vector<double>>;

/// A task that is set up and ready to be timed.
struct Attempt {
  /// Does the work once, and returns when it is done. Empty if the contender cannot do the task.
  std::function<void()> run;
  std::function<Results()> results;
  /// The CPU threads that it keeps busy, which may be fewer than it was offered.
  int threads = 1;
};

/// What a contender's rate is a share of. A GPU brings its own.
struct Device {
  std::string name = "CPU";
  std::function<double(int threads)> peak_gflops = measure_peak_gflops;
};

struct Contender {
  std::string name;
  std::function<Attempt(const Task&, int threads)> prepare;
  /// Whether it is timed on one thread as well, and the faster of the two is kept.
  bool also_on_one_thread = false;
  Device device;
};

struct Contest {
  std::string title;
  std::vector<std::string> axes;
  std::vector<std::vector<Index>> usual_sizes, awkward_sizes;
  /// The operations that a task needs, however a contender does it.
  std::function<double(const Task&)> flops;
  /// Computes in float64, and is not timed.
  Contender oracle;
  /// Speed-ups are over the first, and over the fastest of those whose names start with `peer`.
  std::vector<Contender> contenders;
  std::string peer;
};

/// A benchmark's main function: reads the command line, times every contender and prints the table.
/// Returns 1 if any result is outside the float32 tolerances, and 2 for bad usage.
int run_contest(const Contest& contest, int argc, char** argv);

}  // namespace tidegate::bench
