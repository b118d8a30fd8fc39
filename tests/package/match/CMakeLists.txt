cmake_minimum_required(VERSION 3.25)
project(match CXX)

find_package(rondel CONFIG REQUIRED)
find_package(Catch2 CONFIG REQUIRED)
enable_testing()

foreach(part errors writes travel mirror rollback)
  add_executable(${part} ${part}.cpp)
  target_link_libraries(${part} PRIVATE rondel::rondel Catch2::Catch2WithMain)
  add_test(NAME ${part} COMMAND ${part})
endforeach()
