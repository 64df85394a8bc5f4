#pragma once

// A search's records as JSON: in the journal, between ranks and in the metrics.

#include <tidegate/models/search/detail/identity.hpp>

namespace tidegate::tuning {

/// With its line's end.
std::string trial_line(const Trial& trial);
/// Nothing for text that `trial_line` cannot have written.
std::optional<Trial> parse_trial_line(const std::string& line);
/// Whether two trials' lines would have the same `params`.
bool have_same_params(const Trial& one, const Trial& other);

struct JournalHeader {
  int version = 0;
  Identity identity;
};

std::string header_text(const JournalHeader& header);
std::optional<JournalHeader> parse_header(const std::string& text);
/// As it is after being written and read, which mends text that is not UTF-8.
Identity as_stored(const Identity& identity);

/// What one rank tells another. Each kind uses the members that are named beside it.
struct Letter {
  enum class Kind { start, ready, job, trial, input_error, other_error };

  Kind kind = Kind::start;
  std::string text;                           ///< start: the settings; errors: the message
  int workers = 0, particles = 0, seeds = 0;  ///< start; ready: `workers` alone
  double subset = 0;                          ///< start
  Identity identity;                          ///< ready
  Job job;                                    ///< job; trial: its `trial` alone
};

std::string encode(const Letter& letter);
Letter decode(const std::string& bytes);

/// A run's metrics.json with a "search" member added.
std::string with_search(const std::string& metrics, const SearchResult& result);

}  // namespace tidegate::tuning
