find_package(Catch2 CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)

# Windows looks for a DLL beside the program.
if(WIN32)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

add_library(test_support OBJECT support/support.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC rondel::rondel Catch2::Catch2WithMain)
target_compile_definitions(test_support PRIVATE RONDEL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
rondel_warnings(test_support)

# One program for each folder. The later ones test what is Linux's own too: links, permissions, pipes and the heap.
set(folders core components)
if(NOT CMAKE_CROSSCOMPILING)
  list(APPEND folders prefabs editor tools bindings memory model)
endif()
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_test ${sources})
  target_link_libraries(${folder}_test PRIVATE test_support rapidcheck)
  rondel_warnings(${folder}_test)
  rondel_unite_folders(${folder}_test ${sources})
  add_test(NAME ${folder} COMMAND ${folder}_test)
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=60")
endforeach()

set(plugins first second)
if(EMSCRIPTEN)
  set(plugins "")
  set_source_files_properties(core/shared_libraries_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
elseif(LINUX)
  list(APPEND plugins pinned)
endif()
foreach(name IN LISTS plugins)
  add_library(${name}_plugin SHARED plugins/plugin.cpp)
  target_compile_definitions(${name}_plugin PRIVATE PLUGIN=${name}Plugin)
  target_link_libraries(${name}_plugin PRIVATE rondel::components)
  set_target_properties(${name}_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # With the static libraries, each plugin then has a whole core of its own.
  target_link_options(${name}_plugin PRIVATE $<$<PLATFORM_ID:Linux,Windows>:LINKER:--exclude-libs,ALL>)
  if(name STREQUAL pinned)
    target_link_options(pinned_plugin PRIVATE LINKER:-z,nodelete)
    target_compile_definitions(core_test PRIVATE PINNED_PLUGIN="$<TARGET_FILE:pinned_plugin>")
    target_link_libraries(core_test PRIVATE ${CMAKE_DL_LIBS})
    add_dependencies(core_test pinned_plugin)
  else()
    target_link_libraries(core_test PRIVATE ${name}_plugin)
  endif()
endforeach()

if(CMAKE_CROSSCOMPILING)
  return()
endif()

set_tests_properties(editor PROPERTIES ENVIRONMENT "RONDEL_SANITIZED=${RONDEL_SANITIZED}")
set_tests_properties(model PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=600")
add_test(NAME model_online COMMAND model_test [online])
set_tests_properties(model_online PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=80")
target_link_libraries(bindings_test PRIVATE rondel::c Threads::Threads)
# C's structs are meant to be given in part, and the rest is zero.
target_compile_options(bindings_test PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Wno-missing-field-initializers>)
if(NOT RONDEL_SANITIZED)
  add_test(NAME love COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bindings/same_fight first_fight $<TARGET_FILE:rondel_program>
    love . ${PROJECT_SOURCE_DIR}/tools/bindings/c/include/rondel/rondel.h $<TARGET_FILE:rondel_c>)
endif()
add_executable(mono_host EXCLUDE_FROM_ALL bindings/mono/host.cpp)
target_link_libraries(mono_host PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,rondel_c_static> monosgen-2.0)
set_target_properties(mono_host PROPERTIES ENABLE_EXPORTS ON)
target_sources(memory_test PRIVATE support/heap.cpp)
target_link_libraries(model_test PRIVATE fmt::fmt-header-only)

# The package test runs the examples. This only has CI compile them with our warnings, and makes them known to the linter.
file(GLOB sources ${PROJECT_SOURCE_DIR}/docs/examples/*/*.cpp)
list(FILTER sources EXCLUDE REGEX "/online[.]cpp$")
add_library(tutorial OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(tutorial PRIVATE test_support rondel::inspector)
set_target_properties(tutorial PROPERTIES UNITY_BUILD OFF)
rondel_warnings(tutorial)

add_executable(online_guide ${PROJECT_SOURCE_DIR}/docs/examples/online/online.cpp)
target_link_libraries(online_guide PRIVATE test_support)
rondel_warnings(online_guide)
add_test(NAME online_guide COMMAND online_guide)

add_executable(inspected_game programs/inspected_game.cpp)
target_link_libraries(inspected_game PRIVATE rondel::inspector)
rondel_program(inspected_game)

add_executable(threads_test threads/threads_test.cpp)
target_link_libraries(threads_test PRIVATE rondel::components Threads::Threads)
rondel_warnings(threads_test)
add_test(NAME threads COMMAND threads_test)

# CI compiles these, so that they keep up. They are linked only where libFuzzer is.
foreach(target entry loader saves rules sheets packets)
  add_library(fuzz_${target}_code OBJECT EXCLUDE_FROM_ALL fuzz/${target}.cpp)
  target_include_directories(fuzz_${target}_code PRIVATE .)
  target_link_libraries(fuzz_${target}_code PUBLIC rondel::rondel)
  rondel_warnings(fuzz_${target}_code)
  if(RONDEL_FUZZ AND NOT target STREQUAL entry)
    add_executable(fuzz_${target})
    target_link_libraries(fuzz_${target} PRIVATE fuzz_entry_code fuzz_${target}_code -fsanitize=fuzzer)
  endif()
endforeach()

function(has_modules result python)
  execute_process(COMMAND ${python} -c "import jsonschema, selenium" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(RONDEL_PYTHON python3 VALIDATOR has_modules REQUIRED DOC "Python 3.11, with jsonschema and selenium")
foreach(name programs online duels studies sheets mods encounter report study_page inspector layout)
  add_test(NAME ${name} COMMAND ${RONDEL_PYTHON} -B -m unittest test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/programs)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "RONDEL_BIN=${PROJECT_BINARY_DIR}/bin;RONDEL_SANITIZED=${RONDEL_SANITIZED}")
endforeach()

# What users have written and stored must keep working, so no change may edit what stands for it.
add_test(NAME frozen COMMAND sha256sum --check --quiet frozen.sha256 WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

if(NOT RONDEL_SANITIZED)
  add_test(NAME mistakes COMMAND ${RONDEL_PYTHON} -B -m unittest test_mistakes
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/programs)
  set_tests_properties(mistakes PROPERTIES ENVIRONMENT "RONDEL_BIN=${PROJECT_BINARY_DIR}/bin;CXX=${CMAKE_CXX_COMPILER}")
  add_test(NAME find_package COMMAND ${RONDEL_PYTHON} -B -m unittest test_find_package
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/programs)
  set_tests_properties(find_package PROPERTIES ENVIRONMENT "RONDEL_BIN=${PROJECT_BINARY_DIR}/bin")
  add_test(NAME package_installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check_package ${PROJECT_BINARY_DIR} installed)
endif()
