# What Rondel's libraries link to. The installed package includes this too, where they are static.
find_package(Threads REQUIRED)

# Debian's utf8proc has no CMake package.
if(NOT TARGET rondel::utf8proc)
  find_library(RONDEL_UTF8PROC_LIBRARY NAMES utf8proc utf8proc_static REQUIRED DOC "utf8proc: libutf8proc-dev on Debian")
  find_path(RONDEL_UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
  add_library(rondel::utf8proc UNKNOWN IMPORTED)
  set_target_properties(rondel::utf8proc PROPERTIES
    IMPORTED_LOCATION ${RONDEL_UTF8PROC_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${RONDEL_UTF8PROC_INCLUDE_DIR})
  if(RONDEL_UTF8PROC_LIBRARY MATCHES "(utf8proc[.]a|_static[.]lib)$")
    target_compile_definitions(rondel::utf8proc INTERFACE UTF8PROC_STATIC)
  endif()
endif()
