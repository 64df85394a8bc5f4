#pragma once

#include <tidegate/models/search/search.hpp>
#include <tidegate/tools/progress.hpp>

namespace tidegate::tools {

/// "42 s", "7 min" or "2 h 05 min".
std::string duration_text(double seconds);

/// Reports a search on standard error: a line per trial, and a status line where that is a terminal.
class SearchProgressPrinter {
 public:
  SearchProgressPrinter(const SearchOptions& options, bool quiet);

  /// It refers to this object. Once trials have begun, Ctrl-C or SIGTERM ends them; a second ends the
  /// process.
  SearchObserver observer();
  void print_notes(const std::vector<std::string>& notes) { training_.print_notes(notes); }

 private:
  void print_start(const SearchProgress& progress) const;
  void print(const SearchProgress& progress) const;
  FitObserver training_observer(const char* heading);

  const SearchOptions& options_;
  bool quiet_, on_terminal_, has_started_ = false;
  Progress training_;
};

}  // namespace tidegate::tools
