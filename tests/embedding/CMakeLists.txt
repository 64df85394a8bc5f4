# The manual's examples become part of a test.
set(page ${PROJECT_SOURCE_DIR}/docs/library.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
execute_process(COMMAND sh ${PROJECT_SOURCE_DIR}/tests/support/page_code.sh ${page} cpp
                OUTPUT_VARIABLE examples COMMAND_ERROR_IS_FATAL ANY)
file(CONFIGURE OUTPUT library_page.inc CONTENT "${examples}" @ONLY)

tidegate_add_test(embedding c_test.cpp page_test.cpp weights_test.cpp
                  ../optim/allocation_count.cpp)
target_include_directories(embedding_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Apart, since ThreadSanitizer needs the allocator that the other program counts through.
tidegate_add_test(threads threads_test.cpp)
