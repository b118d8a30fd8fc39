cmake_minimum_required(VERSION 3.25)
project(rondel VERSION 1.0.0 LANGUAGES CXX DESCRIPTION "An entity runtime with ordered events and exact replays")

option(RONDEL_INSTALL "Install the rondel package" ${PROJECT_IS_TOP_LEVEL})
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests and the benchmarks" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
endif()

# The files of each folder are compiled as one, in half the time. This holds for Rondel's own targets alone.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()

include(GNUInstallDirs)
include(tools/cmake/library.cmake)

find_package(Boost 1.74 CONFIG REQUIRED)
find_package(nlohmann_json 3.11 CONFIG REQUIRED)
if(NOT TARGET fmt::fmt-header-only)
  find_package(fmt 9 CONFIG REQUIRED)
endif()
find_package(CLI11 2.1 CONFIG REQUIRED)
find_package(FastFloat CONFIG REQUIRED)
include(tools/cmake/linked_libraries.cmake)

add_subdirectory(core)
add_subdirectory(components)
add_subdirectory(prefabs)
add_subdirectory(tools)

add_library(rondel_all INTERFACE)
add_library(rondel::rondel ALIAS rondel_all)
target_link_libraries(rondel_all INTERFACE rondel::core rondel::components rondel::prefabs rondel::tools)
set_target_properties(rondel_all PROPERTIES EXPORT_NAME rondel)

if(RONDEL_INSTALL)
  include(CMakePackageConfigHelpers)
  set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/rondel)
  configure_file(tools/cmake/rondel-config.cmake.in rondel-config.cmake @ONLY)
  write_basic_package_version_file(rondel-config-version.cmake COMPATIBILITY AnyNewerVersion)
  install(TARGETS rondel_all EXPORT rondel-targets)
  install(EXPORT rondel-targets NAMESPACE rondel:: DESTINATION ${package_dir})
  install(FILES ${PROJECT_BINARY_DIR}/rondel-config.cmake ${PROJECT_BINARY_DIR}/rondel-config-version.cmake
                tools/cmake/linked_libraries.cmake
          DESTINATION ${package_dir})
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
