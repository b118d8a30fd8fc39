cmake_minimum_required(VERSION 3.25)
project(fight C)

find_package(rondel CONFIG REQUIRED COMPONENTS c)
add_executable(fight fight.c)
target_link_libraries(fight PRIVATE rondel::c)
