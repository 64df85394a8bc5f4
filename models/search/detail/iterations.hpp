#pragma once

#include <tidegate/models/search/detail/journal.hpp>

namespace tidegate::tuning {

/// Moves the swarm and has its trials trained, until the last iteration, the time limit or the observer ends
/// that. Returns the trials that ended, by number. `data` is what other ranks must have; `journal` may be
/// null.
std::vector<Trial> run_iterations(const TrialRunner& runner, const SearchOptions& options, int workers,
                                  const Identity& data, Journal* journal, const SearchObserver& observer);

/// Whether a trial was trained to its end and beats `best`, which may be null. The earlier wins a tie.
bool is_new_best(const Trial& trial, const Trial* best);

}  // namespace tidegate::tuning
