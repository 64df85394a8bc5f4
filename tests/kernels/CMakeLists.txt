tidegate_add_test(kernels backends_test.cpp quota_test.cpp)
target_link_libraries(kernels_tests PRIVATE test_cases)
