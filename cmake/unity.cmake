# In a unity build, the library is compiled a folder at a time, so a file's private names need only differ
# from its neighbours'.

set_target_properties(tidegate PROPERTIES UNITY_BUILD_MODE GROUP)
get_target_property(sources tidegate SOURCES)
foreach(source IN LISTS sources)
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
  string(REGEX MATCH "^(models/(report|search|settings|storage)|[a-z]+)/" folder "${name}")
  string(MAKE_C_IDENTIFIER "${folder}" group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${group}")
endforeach()
