#pragma once

#include <tidegate/models/search/search.hpp>
#include <tidegate/tools/commands.hpp>

namespace tidegate::tools {

struct SearchCommand {
  Task task;
  /// All but those that are given as text below.
  SearchOptions options;
  std::string space, time_limit, out;
};

void run(const SearchCommand& command);

}  // namespace tidegate::tools
