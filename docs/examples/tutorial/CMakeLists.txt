cmake_minimum_required(VERSION 3.25)
project(my_game CXX)

find_package(rondel CONFIG REQUIRED)
find_package(Catch2 CONFIG REQUIRED)

add_executable(my_tool tool.cpp)
target_link_libraries(my_tool PRIVATE rondel::rondel)

add_executable(my_tests tests.cpp)
target_link_libraries(my_tests PRIVATE rondel::rondel Catch2::Catch2WithMain)

enable_testing()
add_test(NAME my_tests COMMAND my_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_test(NAME my_tool COMMAND my_tool run rage.json --trace WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
