target_sources(tidegate PRIVATE attention.cpp gru.cpp losses.cpp parameters.cpp)
