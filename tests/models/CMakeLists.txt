tidegate_add_test(models backtest_test.cpp extreme_values_test.cpp fit_test.cpp inputs_test.cpp intervals_test.cpp
                  presets_test.cpp retraining_test.cpp ridge_test.cpp scoring_test.cpp settings_test.cpp storage_test.cpp
                  ../optim/allocation_count.cpp)
target_link_libraries(models_tests PRIVATE test_cases nlohmann_json::nlohmann_json)

tidegate_add_test(mechanisms mechanisms_test.cpp)

tidegate_add_test(blend blend_test.cpp level_noise_test.cpp objective_test.cpp structural_test.cpp transform_test.cpp)

tidegate_add_test(stream stream_test.cpp ../optim/allocation_count.cpp)

tidegate_add_test(models_cuda cuda_test.cpp)
target_link_libraries(models_cuda_tests PRIVATE test_cases cuda_harness)
set_tests_properties(models_cuda PROPERTIES LABELS cuda-on-cpu)
