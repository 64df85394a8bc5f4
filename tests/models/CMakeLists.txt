tidegate_add_test(models fit_test.cpp presets_test.cpp scoring_test.cpp settings_test.cpp storage_test.cpp
                  ../optim/allocation_count.cpp)
target_link_libraries(models_tests PRIVATE test_cases nlohmann_json::nlohmann_json)

tidegate_add_test(mechanisms mechanisms_test.cpp)
