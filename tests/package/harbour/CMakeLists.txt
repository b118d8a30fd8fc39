cmake_minimum_required(VERSION 3.25)
project(harbour CXX)

find_package(rondel CONFIG REQUIRED)
find_package(Catch2 CONFIG REQUIRED)

add_executable(harbour_tool tool.cpp)
target_link_libraries(harbour_tool PRIVATE rondel::rondel)

file(GLOB tests *_test.cpp)
add_executable(harbour_tests ${tests})
target_link_libraries(harbour_tests PRIVATE rondel::rondel Catch2::Catch2WithMain)
target_compile_definitions(harbour_tests PRIVATE SCRATCH="${PROJECT_BINARY_DIR}")

enable_testing()
add_test(NAME tests COMMAND harbour_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_test(NAME check COMMAND harbour_tool check --strict fleet battles WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_test(NAME run COMMAND harbour_tool run battles --check-restore WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
