#pragma once

#include <tidegate/models/search/search.hpp>

namespace tidegate::tuning {

Report::Search describe_search(const SearchResult& result, const SearchOptions& options);

}  // namespace tidegate::tuning
