add_test(NAME example COMMAND custom_model)

# A program without the sanitizers cannot link a library that has them.
if(TIDEGATE_INSTALL AND NOT TIDEGATE_SANITIZE)
  foreach(route IN ITEMS find_package pkg_config add_subdirectory)
    add_test(NAME package_${route} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/embed.sh ${route} ${PROJECT_SOURCE_DIR}
                                                ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR})
    # An install writes its manifest into the build folder.
    set_tests_properties(package_${route} PROPERTIES RESOURCE_LOCK install
      ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
  endforeach()
endif()
