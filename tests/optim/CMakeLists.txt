tidegate_add_test(optim allocation_count.cpp allocation_test.cpp schedule_test.cpp swarm_test.cpp train_step_test.cpp
                  weight_average_test.cpp)
