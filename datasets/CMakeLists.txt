# libcsv is under the LGPL, so only its shared library will do.
find_path(LIBCSV_INCLUDE_DIR csv.h)
find_library(LIBCSV_LIBRARY ${CMAKE_SHARED_LIBRARY_PREFIX}csv${CMAKE_SHARED_LIBRARY_SUFFIX})
if(NOT LIBCSV_INCLUDE_DIR OR NOT LIBCSV_LIBRARY)
  message(FATAL_ERROR "libcsv was not found. Install libcsv-dev, or use ./run, which does.")
endif()
target_include_directories(tidegate SYSTEM PRIVATE ${LIBCSV_INCLUDE_DIR})
target_link_libraries(tidegate PRIVATE ${LIBCSV_LIBRARY})

# libzip's CMake package fails without its command-line tools, which Debian packs separately.
tidegate_require(PkgConfig pkg-config)
pkg_check_modules(LIBZIP QUIET libzip)
if(NOT LIBZIP_FOUND)
  message(FATAL_ERROR "libzip was not found. Install libzip-dev, or use ./run, which does.")
endif()
tidegate_require(pugixml libpugixml-dev)
target_include_directories(tidegate SYSTEM PRIVATE ${LIBZIP_INCLUDE_DIRS})
target_link_libraries(tidegate PRIVATE ${LIBZIP_LINK_LIBRARIES} pugixml::pugixml)

# It reads the system's zones, where std::chrono may fall back on an older copy inside the compiler's runtime.
tidegate_require(date libhowardhinnant-date-dev)
target_link_libraries(tidegate PRIVATE date::date-tz Threads::Threads)

target_sources(tidegate PRIVATE
  columns.cpp
  dataset.cpp
  inspection.cpp
  prepare.cpp
  schema.cpp
  split.cpp
  table.cpp
  timeline.cpp
  windows.cpp
  detail/blocks.cpp
  detail/calendar_inputs.cpp
  detail/cell_values.cpp
  detail/column_choice.cpp
  detail/column_names.cpp
  detail/column_reader.cpp
  detail/date_column.cpp
  detail/filling.cpp
  detail/fitting.cpp
  detail/future_leak.cpp
  detail/grid.cpp
  detail/grid_values.cpp
  detail/gridding.cpp
  detail/holiday_finder.cpp
  detail/inputs.cpp
  detail/layout.cpp
  detail/limits.cpp
  detail/number_text.cpp
  detail/raw_table.cpp
  detail/recent_rows.cpp
  detail/record_reader.cpp
  detail/row_clock.cpp
  detail/row_reader.cpp
  detail/scaling.cpp
  detail/season.cpp
  detail/sentinel.cpp
  detail/series_groups.cpp
  detail/series_split.cpp
  detail/several_series.cpp
  detail/spacing.cpp
  detail/target_rows.cpp
  detail/text_source.cpp
  detail/time_columns.cpp
  detail/time_parts.cpp
  detail/time_text.cpp
  detail/time_zone.cpp
  detail/yearly_dates.cpp
  detail/xlsx/archive.cpp
  detail/xlsx/number_formats.cpp
  detail/xlsx/sheet_reader.cpp
  detail/xlsx/workbook.cpp)
