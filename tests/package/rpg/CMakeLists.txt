cmake_minimum_required(VERSION 3.25)
project(rpg CXX)

find_package(rondel CONFIG REQUIRED)
find_package(Catch2 CONFIG REQUIRED)

add_executable(rpg_tests tests.cpp)
target_link_libraries(rpg_tests PRIVATE rondel::rondel Catch2::Catch2WithMain)
target_compile_definitions(rpg_tests PRIVATE DATA="${PROJECT_SOURCE_DIR}" SCRATCH="${PROJECT_BINARY_DIR}")

enable_testing()
add_test(NAME rpg_tests COMMAND rpg_tests)
