add_library(report_samples STATIC samples.cpp)
target_link_libraries(report_samples PUBLIC tidegate PRIVATE fmt::fmt)

add_executable(write_report_pages write_pages.cpp)
target_link_libraries(write_report_pages PRIVATE report_samples)
