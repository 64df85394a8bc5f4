tidegate_add_test(datasets
  columns_test.cpp
  filling_test.cpp
  grid_test.cpp
  inspection_test.cpp
  leak_test.cpp
  reading_test.cpp
  schema_test.cpp
  time_test.cpp
  windows_test.cpp
  workbook_test.cpp)
target_include_directories(datasets_tests SYSTEM PRIVATE ${LIBZIP_INCLUDE_DIRS})
