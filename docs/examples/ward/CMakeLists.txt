cmake_minimum_required(VERSION 3.25)
project(ward C CXX)

find_package(rondel CONFIG REQUIRED COMPONENTS c_static)
add_executable(ward ward.c)
target_link_libraries(ward PRIVATE rondel::c_static)
