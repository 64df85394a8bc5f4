# It needs nothing more than the library does, so it is part of it: C programs link the same file.
target_sources(tidegate PRIVATE models.cpp streams.cpp)
