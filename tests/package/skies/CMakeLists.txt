cmake_minimum_required(VERSION 3.25)
project(skies CXX)

find_package(rondel CONFIG REQUIRED)
find_package(Catch2 CONFIG REQUIRED)
enable_testing()

add_executable(tests tests.cpp)
target_link_libraries(tests PRIVATE rondel::rondel Catch2::Catch2WithMain)
add_test(NAME tests COMMAND tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
