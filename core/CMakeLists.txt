rondel_library(core)
target_link_libraries(rondel_core PUBLIC Boost::headers)
# Otherwise it derives from `std::unary_function`, which libc++ no longer has.
if(NOT Boost_VERSION VERSION_GREATER_EQUAL 1.81)
  target_compile_definitions(rondel_core PUBLIC $<$<CXX_COMPILER_ID:Clang,AppleClang>:BOOST_NO_CXX98_FUNCTION_BASE=>)
endif()

# The headers that Rondel's libraries share, and users never see. Of {fmt} it takes only the headers.
add_library(rondel_private INTERFACE)
target_include_directories(rondel_private INTERFACE private)
target_include_directories(rondel_private SYSTEM INTERFACE
  $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)

# A fused multiply-add rounds once where the two operations round twice, so results would depend on the CPU.
# Handlers are compiled in users' own files, so they need this too.
# Microsoft's cl fuses none from Visual Studio 2022 on, unless it is asked to.
if(MSVC)
  target_compile_options(rondel_core PUBLIC $<$<COMPILE_LANG_AND_ID:CXX,Clang>:/clang:-ffp-contract=off>)
  target_compile_options(rondel_private INTERFACE /utf-8 /bigobj)
else()
  target_compile_options(rondel_core PUBLIC $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-ffp-contract=off>)
endif()
target_compile_definitions(rondel_private INTERFACE $<$<PLATFORM_ID:Windows>:NOMINMAX>)

# By default Emscripten catches no exception, and has 64 KB of stack and a heap that cannot grow.
if(EMSCRIPTEN)
  target_compile_options(rondel_core PUBLIC -fwasm-exceptions)
  target_link_options(rondel_core PUBLIC -fwasm-exceptions -sSTACK_SIZE=2MB -sALLOW_MEMORY_GROWTH)
endif()

# It must see all of {fmt} before anything is formatted.
set_source_files_properties(src/reflect/format.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

target_compile_definitions(rondel_core PRIVATE RONDEL_VERSION="${PROJECT_VERSION}")
