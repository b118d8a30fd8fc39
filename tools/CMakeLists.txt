rondel_library(tools)
rondel_embed(rondel_tools ${CMAKE_CURRENT_SOURCE_DIR}/assets assets.hpp asset)
target_link_libraries(rondel_tools
  PUBLIC rondel::components rondel::prefabs
  PRIVATE Threads::Threads $<BUILD_INTERFACE:CLI11::CLI11>)
set_source_files_properties(src/cli/command_line.cpp PROPERTIES COMPILE_DEFINITIONS RONDEL_VERSION="${PROJECT_VERSION}")

# A game that builds Rondel inside its own project gets the program and the C library only if it asks for them.
set(unless_wanted "")
if(NOT rondel_IS_TOP_LEVEL AND NOT RONDEL_INSTALL)
  set(unless_wanted EXCLUDE_FROM_ALL)
endif()

# cpp-httplib is the system's library, or else the one header in RONDEL_HTTPLIB_INCLUDE_DIR.
if(NOT RONDEL_HTTPLIB_INCLUDE_DIR AND NOT CMAKE_CROSSCOMPILING AND NOT EMSCRIPTEN)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(rondel_httplib QUIET IMPORTED_TARGET GLOBAL cpp-httplib)
  endif()
endif()
if(rondel_httplib_FOUND OR RONDEL_HTTPLIB_INCLUDE_DIR)
  add_subdirectory(inspector ${unless_wanted})
endif()
add_subdirectory(bindings/c)

add_executable(rondel_program ${unless_wanted} apps/rondel/main.cpp)
add_executable(rondel::program ALIAS rondel_program)
target_link_libraries(rondel_program PRIVATE rondel::tools)
rondel_program(rondel_program)
if(TARGET rondel_inspector)
  target_link_libraries(rondel_program PRIVATE rondel::inspector)
endif()
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(rondel_program PROPERTIES
  OUTPUT_NAME rondel
  EXPORT_NAME program
  INSTALL_RPATH ${rondel_own_folder}/${bin_to_lib})
if(RONDEL_INSTALL)
  install(TARGETS rondel_program EXPORT rondel-targets)
endif()

if(rondel_IS_TOP_LEVEL)
  add_subdirectory(apps/arena)
  if(BUILD_TESTING AND NOT RONDEL_SANITIZED AND NOT CMAKE_CROSSCOMPILING AND TARGET rondel_inspector)
    add_subdirectory(bench EXCLUDE_FROM_ALL)
  endif()
endif()
