add_library(report_samples STATIC samples.cpp)
target_link_libraries(report_samples PUBLIC tidegate PRIVATE fmt::fmt)

add_executable(write_report_pages write_pages.cpp)
target_link_libraries(write_report_pages PRIVATE report_samples)

tidegate_add_test(report axes_test.cpp page_test.cpp paths_test.cpp)
target_link_libraries(report_tests PRIVATE report_samples)

# A snap may not read the test's temporary folder.
find_program(TIDEGATE_CHROMIUM chromium)
if(TIDEGATE_CHROMIUM AND NOT TIDEGATE_CHROMIUM MATCHES "^/snap/")
  add_test(NAME report_browser COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/browser_test.sh ${TIDEGATE_CHROMIUM}
                                            $<TARGET_FILE:write_report_pages>)
  set_tests_properties(report_browser PROPERTIES TIMEOUT 180)
else()
  message(STATUS "No chromium was found outside a snap, so the report's browser test is left out.")
endif()
