target_sources(tidegate PRIVATE schedule.cpp swarm.cpp train_step.cpp weight_average.cpp)
