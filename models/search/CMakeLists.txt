target_sources(tidegate PRIVATE
  search.cpp space.cpp
  detail/identity.cpp detail/iterations.cpp detail/journal.cpp detail/pruner.cpp detail/ranks.cpp detail/records.cpp
  detail/search_report.cpp detail/trial_runner.cpp detail/workers.cpp)
