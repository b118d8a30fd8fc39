cmake_minimum_required(VERSION 3.25)
project(shipped CXX)

find_package(rondel CONFIG REQUIRED)

add_executable(shipped main.cpp)
target_link_libraries(shipped PRIVATE rondel::components rondel::prefabs)
target_compile_options(shipped PRIVATE -fno-exceptions -fno-rtti)

enable_testing()
add_test(NAME shipped COMMAND shipped)
