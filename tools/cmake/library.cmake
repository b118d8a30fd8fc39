# How an installed program or library names its own folder.
if(APPLE)
  set(rondel_own_folder @loader_path)
else()
  set(rondel_own_folder $ORIGIN)
endif()

# Our own warnings. They are errors where the presets set CMAKE_COMPILE_WARNING_AS_ERROR, and never in a user's build.
function(rondel_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3)
  elseif(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wold-style-cast)
    # clang blames its users for a deprecated call inside libstdc++ 12's stable_sort. g++ still checks for ours.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
    # At -O3, g++ 12 sees an overflow in {fmt} 9 that cannot happen.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overflow>)
  endif()
  if(NOT rondel_IS_TOP_LEVEL)
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
  endif()
endfunction()

# Groups the sources by folder, for CMAKE_UNITY_BUILD.
function(rondel_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name})
    # The macros of windows.h must not reach the files after it.
    if(source MATCHES "_windows[.]cpp$")
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

# Makes rondel::<name> from the calling folder's include/ and src/.
function(rondel_library name)
  set(target rondel_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "_posix[.]cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "_windows[.]cpp$")
  endif()
  add_library(${target} ${sources})
  add_library(rondel::${name} ALIAS ${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:rondel_private>)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE src)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET default
    POSITION_INDEPENDENT_CODE ON
    INSTALL_RPATH ${rondel_own_folder}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
    WINDOWS_EXPORT_ALL_SYMBOLS ON
    # The binary interface may change in any release.
    SOVERSION ${PROJECT_VERSION})
  # Position-independent code would otherwise keep one function of ours from being inlined into another.
  target_compile_options(${target} PRIVATE $<$<AND:$<CXX_COMPILER_ID:GNU,Clang>,$<PLATFORM_ID:Linux>>:-fno-semantic-interposition>)
  rondel_warnings(${target})
  rondel_unite_folders(${target} ${sources})
  if(RONDEL_INSTALL)
    install(TARGETS ${target} EXPORT rondel-targets)
    install(DIRECTORY include/ TYPE INCLUDE)
  endif()
endfunction()

# Puts a program in the build folder's bin/.
function(rondel_program target)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin UNITY_BUILD OFF)
  rondel_warnings(${target})
endfunction()

# Compiles the files of a folder into a target, as the function rondel::detail::<getter>(name), which that header declares.
function(rondel_embed target folder header getter)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  set(cases "")
  foreach(name IN LISTS names)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
    file(READ ${folder}/${name} text)
    string(APPEND cases "  if (name == \"${name}\") return R\"asset(${text})asset\";\n")
  endforeach()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/assets.cpp.in assets.cpp @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
endfunction()
