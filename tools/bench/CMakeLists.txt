find_package(benchmark CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rondel_benchmark ${sources})
target_link_libraries(rondel_benchmark PRIVATE rondel::rondel benchmark::benchmark fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(rondel_benchmark PRIVATE HIT_CHAIN_RULES="${PROJECT_SOURCE_DIR}/tests/scenarios/hit_chain_rules.json")
rondel_program(rondel_benchmark)
