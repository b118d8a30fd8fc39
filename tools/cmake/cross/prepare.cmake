# What the toolchain files beside this share. They serve Rondel's own presets, on Debian: a game brings its own.
cmake_path(SET rondel_root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../..)
set(rondel_cross ${rondel_root}build/cross)

function(rondel_prepare what)
  execute_process(COMMAND ${rondel_root}tools/scripts/toolchain ${what} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

if(NOT DEFINED RONDEL_UTF8PROC_LIBRARY AND NOT CMAKE_PROJECT_NAME STREQUAL CMAKE_TRY_COMPILE)
  rondel_prepare(${rondel_platform})
  set(RONDEL_UTF8PROC_LIBRARY ${rondel_cross}/${rondel_platform}/libutf8proc.a CACHE FILEPATH "")
  set(RONDEL_UTF8PROC_INCLUDE_DIR ${rondel_cross}/include CACHE PATH "")
endif()
if(EXISTS ${rondel_cross}/${rondel_platform}/include/httplib.h)
  set(RONDEL_HTTPLIB_INCLUDE_DIR ${rondel_cross}/${rondel_platform}/include)
endif()
set(CMAKE_PROJECT_TOP_LEVEL_INCLUDES ${CMAKE_CURRENT_LIST_DIR}/packages.cmake)
set(CMAKE_DISABLE_FIND_PACKAGE_SDL2 ON)
