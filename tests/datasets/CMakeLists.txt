tidegate_add_test(datasets
  calendar_test.cpp
  columns_test.cpp
  filling_test.cpp
  future_test.cpp
  grid_test.cpp
  holidays_test.cpp
  inspection_test.cpp
  leak_test.cpp
  long_leak_test.cpp
  memory_test.cpp
  reading_test.cpp
  schema_test.cpp
  series_test.cpp
  time_test.cpp
  windows_test.cpp
  workbook_test.cpp)
target_include_directories(datasets_tests SYSTEM PRIVATE ${LIBZIP_INCLUDE_DIRS})
