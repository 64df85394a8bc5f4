tidegate_add_test(core arena_plan_test.cpp attention_test.cpp dropout_test.cpp eager_test.cpp feed_test.cpp program_test.cpp)
target_link_libraries(core_tests PRIVATE test_cases)
