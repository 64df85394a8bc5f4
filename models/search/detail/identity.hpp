#pragma once

#include <tidegate/models/search/detail/trial_runner.hpp>

namespace tidegate::tuning {

/// Names and values, in words, of all that decides a search's trials.
using Identity = std::vector<std::pair<std::string, std::string>>;

/// The table's size and a checksum of each column, and of the holidays that were read beside it.
Identity data_identity(const Table& table, const Schema& schema);
/// The options, the space, the settings and the data.
Identity search_identity(const Table& table, const TrialRunner& runner, const SearchOptions& options);

/// The first difference, as "--particles is 5, not 15"; empty if there is none.
std::string first_difference(const Identity& actual, const Identity& expected);

}  // namespace tidegate::tuning
