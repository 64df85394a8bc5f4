tidegate_add_test(core arena_plan_test.cpp dropout_test.cpp eager_test.cpp feed_test.cpp program_test.cpp)
