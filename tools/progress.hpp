#pragma once

#include <set>

#include <tidegate/core/support/stopwatch.hpp>
#include <tidegate/models/fit.hpp>

namespace tidegate::tools {

inline constexpr const char* kClearLine = "\r\033[K";

/// Reports training on standard error: a line per epoch, and a bar where that is a terminal.
class Progress {
 public:
  explicit Progress(bool quiet);

  /// These refer to this object.
  FitObserver observer();
  /// Once training has begun, Ctrl-C and SIGTERM end it early instead of ending the process.
  FitObserver stoppable_observer();

  /// Prints those that have not been printed yet, even when quiet.
  void print_notes(const std::vector<std::string>& notes);

 private:
  void print_start(const Trained& untrained);
  void draw_bar(int epoch, int most_epochs, double done);
  void print_epoch(const TrainingLog& log);

  bool quiet_, draws_bar_, printed_split_ = false;
  Stopwatch since_bar_;
  std::set<std::string> printed_notes_;
};

}  // namespace tidegate::tools
