# tools/benchmark puts EnTT in build/entt.
find_package(EnTT CONFIG QUIET PATHS ${PROJECT_SOURCE_DIR}/build/entt/lib/EnTT/cmake)

# What both programs share.
add_library(rondel_benchmark_worlds OBJECT own_components.cpp long_games.cpp measure.cpp editor.cpp library_text.cpp)
target_link_libraries(rondel_benchmark_worlds PUBLIC rondel::rondel fmt::fmt)
target_compile_definitions(rondel_benchmark_worlds PUBLIC RONDEL_PROGRAM="$<TARGET_FILE:rondel_program>")
add_dependencies(rondel_benchmark_worlds rondel_program)
rondel_program(rondel_benchmark_worlds)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(memory|own_components|long_games|measure|editor|library_text).cpp$")
add_executable(rondel_benchmark ${sources} peers/by_hand.cpp peers/with_signals2.cpp peers/with_lua.cpp
  compiled/component.cpp)
target_include_directories(rondel_benchmark PRIVATE .)
target_link_libraries(rondel_benchmark PRIVATE rondel_benchmark_worlds rondel::c rondel::inspector nlohmann_json::nlohmann_json)
rondel_program(rondel_benchmark)

set(compile "'${CMAKE_CXX_COMPILER}' -std=c++20 -O2 -c -o /dev/null")
if(EnTT_FOUND)
  target_sources(rondel_benchmark PRIVATE peers/with_entt.cpp peers/with_entt_buffs.cpp peers/with_entt_battle.cpp
    peers/with_entt_shapes.cpp)
  target_link_libraries(rondel_benchmark PRIVATE EnTT::EnTT)
  get_target_property(entt_headers EnTT::EnTT INTERFACE_INCLUDE_DIRECTORIES)
  list(GET entt_headers 0 entt_headers)
  set(compile_entt "${compile} -I '${entt_headers}' -include entt/entt.hpp -x c++ /dev/null")
else()
  target_sources(rondel_benchmark PRIVATE peers/without_entt.cpp)
endif()
set(headers "-I '${PROJECT_SOURCE_DIR}/core/include' -I '${PROJECT_SOURCE_DIR}/components/include'")
set_property(SOURCE compiling.cpp PROPERTY COMPILE_DEFINITIONS
  "COMPILE_COMPONENT=\"${compile} ${headers} '${CMAKE_CURRENT_SOURCE_DIR}/compiled/component.cpp'\""
  "COMPILE_ENTT=\"${compile_entt}\"")
find_package(Lua 5.4 QUIET)
set_property(SOURCE peers/with_lua.cpp PROPERTY COMPILE_DEFINITIONS HAS_LUA=$<BOOL:${LUA_FOUND}>)
if(LUA_FOUND)
  target_include_directories(rondel_benchmark SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
  target_link_libraries(rondel_benchmark PRIVATE ${LUA_LIBRARIES})
endif()
set_property(SOURCE rules.cpp PROPERTY COMPILE_DEFINITIONS
  HIT_WITH_SIBLINGS="${CMAKE_CURRENT_SOURCE_DIR}/hit_with_siblings.json"
  HIT_CHAIN_AS_TEXT="${CMAKE_CURRENT_SOURCE_DIR}/hit_chain.rules"
  HIT_CHAIN_RULES="${PROJECT_SOURCE_DIR}/tests/scenarios/hit_chain_rules.json")

add_executable(rondel_benchmark_memory memory.cpp ${PROJECT_SOURCE_DIR}/tests/support/heap.cpp)
target_include_directories(rondel_benchmark_memory PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(rondel_benchmark_memory PRIVATE rondel_benchmark_worlds)
rondel_program(rondel_benchmark_memory)
