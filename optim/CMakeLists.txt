target_sources(tidegate PRIVATE schedule.cpp train_step.cpp)
