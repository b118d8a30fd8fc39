set(rondel_platform aarch64)
include(${CMAKE_CURRENT_LIST_DIR}/prepare.cmake)

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
# Otherwise g++ tells of a change that it made to its own calling convention long ago.
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)
