rondel_library(core)
target_link_libraries(rondel_core PUBLIC Boost::headers)

# The headers that Rondel's libraries share, and users never see. Of {fmt} it takes only the headers.
add_library(rondel_private INTERFACE)
target_include_directories(rondel_private INTERFACE private)
target_include_directories(rondel_private SYSTEM INTERFACE
  $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)

# A fused multiply-add rounds once where the two operations round twice, so results would depend on the CPU.
# Handlers are compiled in users' own files, so they need this too.
target_compile_options(rondel_core PUBLIC $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-ffp-contract=off>)

# It must see all of {fmt} before anything is formatted.
set_source_files_properties(src/reflect/format.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
