rondel_library(inspector)
target_include_directories(rondel_inspector PRIVATE ../src)
target_link_libraries(rondel_inspector
  PUBLIC rondel::tools
  PRIVATE Threads::Threads $<BUILD_INTERFACE:PkgConfig::rondel_httplib> $<INSTALL_INTERFACE:${rondel_httplib_LIBRARIES}>)
set_source_files_properties(src/local_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(rondel_inspector INTERFACE RONDEL_HAS_INSPECTOR)
