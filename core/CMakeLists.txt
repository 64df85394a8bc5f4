target_sources(tidegate PRIVATE support/text.cpp)
