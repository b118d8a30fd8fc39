cmake_minimum_required(VERSION 3.25)
project(trench CXX)

find_package(rondel CONFIG REQUIRED)
find_package(Catch2 CONFIG REQUIRED)

add_compile_options(-Wall -Wextra)

add_executable(trench_tool tool.cpp)
target_link_libraries(trench_tool PRIVATE rondel::rondel)

add_executable(trench_tests tests.cpp)
target_link_libraries(trench_tests PRIVATE rondel::rondel Catch2::Catch2WithMain)
target_compile_definitions(trench_tests PRIVATE OUTPUT_DIR="${PROJECT_BINARY_DIR}")

enable_testing()
add_test(NAME tests COMMAND trench_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_test(NAME commands
         COMMAND "${CMAKE_COMMAND}" "-DTOOL=$<TARGET_FILE:trench_tool>" "-DOUTPUT_DIR=${PROJECT_BINARY_DIR}" -P commands.cmake
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
