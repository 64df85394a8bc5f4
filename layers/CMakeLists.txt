target_sources(tidegate PRIVATE gru.cpp losses.cpp parameters.cpp)
