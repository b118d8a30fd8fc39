find_package(Catch2 CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)

add_library(test_support OBJECT support/support.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC rondel::rondel Catch2::Catch2WithMain)
target_compile_definitions(test_support PRIVATE RONDEL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
rondel_warnings(test_support)

# One program for each folder.
foreach(folder core components prefabs tools bindings memory model)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_test ${sources})
  target_link_libraries(${folder}_test PRIVATE test_support rapidcheck)
  rondel_warnings(${folder}_test)
  rondel_unite_folders(${folder}_test ${sources})
  add_test(NAME ${folder} COMMAND ${folder}_test)
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=60")
endforeach()
set_tests_properties(model PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=600")
target_link_libraries(bindings_test PRIVATE rondel::c Threads::Threads)
target_sources(memory_test PRIVATE support/heap.cpp)
target_link_libraries(model_test PRIVATE fmt::fmt-header-only)

foreach(name first second)
  add_library(${name}_plugin SHARED plugins/plugin.cpp)
  target_compile_definitions(${name}_plugin PRIVATE PLUGIN=${name}Plugin)
  target_link_libraries(${name}_plugin PRIVATE rondel::components)
  set_target_properties(${name}_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # With the static libraries, each plugin then has a whole core of its own.
  target_link_options(${name}_plugin PRIVATE LINKER:--exclude-libs,ALL)
  target_link_libraries(core_test PRIVATE ${name}_plugin)
endforeach()

# The package test runs the examples. This only has them compiled with our warnings, and known to the linter.
file(GLOB sources ${PROJECT_SOURCE_DIR}/docs/examples/*/*.cpp)
add_library(tutorial OBJECT ${sources})
target_link_libraries(tutorial PRIVATE test_support)
set_target_properties(tutorial PROPERTIES UNITY_BUILD OFF)
rondel_warnings(tutorial)

add_executable(threads_test threads/threads_test.cpp)
target_link_libraries(threads_test PRIVATE rondel::components Threads::Threads)
rondel_warnings(threads_test)
add_test(NAME threads COMMAND threads_test)

# Compiled in every build, so that they keep up; linked only where libFuzzer is.
foreach(target loader saves rules sheets)
  add_library(fuzz_${target}_code OBJECT fuzz/${target}.cpp fuzz/entry.cpp)
  target_include_directories(fuzz_${target}_code PRIVATE .)
  target_link_libraries(fuzz_${target}_code PUBLIC rondel::rondel)
  rondel_warnings(fuzz_${target}_code)
  if(RONDEL_FUZZ)
    add_executable(fuzz_${target})
    target_link_libraries(fuzz_${target} PRIVATE fuzz_${target}_code -fsanitize=fuzzer)
  endif()
endforeach()

function(has_modules result python)
  execute_process(COMMAND ${python} -c "import jsonschema, selenium" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(RONDEL_PYTHON python3 VALIDATOR has_modules REQUIRED DOC "Python 3.11, with jsonschema and selenium")
foreach(name programs duels studies sheets mods encounter report study_page layout)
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
  foreach(way installed fetched)
    add_test(NAME package_${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check_package ${PROJECT_BINARY_DIR} ${way})
  endforeach()
endif()
